/** Names and values in turn, as Node gives and takes them, so that case, order and repeats survive. */
export type RawHeaders = readonly string[];

const HOP_BY_HOP = [
  "connection",
  "proxy-connection",
  "keep-alive",
  "proxy-authorization",
  "proxy-authenticate",
  "te",
  "trailer",
  "upgrade",
];

/** Changes each value, and drops a header for which `change` gives undefined. Names come in lower case. */
export function rewrite(headers: RawHeaders, change: (name: string, value: string) => string | undefined): string[] {
  const result: string[] = [];
  for (let at = 0; at < headers.length; at += 2) {
    const name = headers[at] as string;
    const value = change(name.toLowerCase(), headers[at + 1] as string);
    if (value !== undefined) result.push(name, value);
  }
  return result;
}

export function without(headers: RawHeaders, names: readonly string[]): string[] {
  const dropped = new Set(names);
  return rewrite(headers, (name, value) => (dropped.has(name) ? undefined : value));
}

export const listIn = (value = ""): string[] => value.toLowerCase().match(/[^\s,]+/g) ?? [];

/** The headers that go on to the next hop, less `others`. */
export function endToEnd(headers: RawHeaders, connection: string | undefined, others: readonly string[]): string[] {
  // A body that lost its framing would be read as a further request, which nothing has checked.
  const named = listIn(connection).filter((name) => name !== "content-length" && name !== "transfer-encoding");
  return without(headers, [...HOP_BY_HOP, ...named, ...others]);
}

/** A head as it goes on the wire. */
export const headOf = (firstLine: string, headers: RawHeaders): Buffer =>
  Buffer.from(
    `${firstLine}\r\n${headers.map((text, at) => (at % 2 ? `${text}\r\n` : `${text}: `)).join("")}\r\n`,
    "latin1",
  );
