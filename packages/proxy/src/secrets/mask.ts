import { Transform } from "node:stream";

const STAR = "*".charCodeAt(0);

/** The part of a value's base64 that is the same whatever stands around it, after `offset` other bytes. */
function base64Core(value: string, offset: number): string {
  const text = Buffer.from(" ".repeat(offset) + value, "latin1").toString("base64");
  return text.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + value.length) * 4) / 3));
}

/** The ways in which a server may quote a value: as it is, in a Basic login, and either of them in a URL or in JSON. */
export function spellingsOf(value: string): Buffer[] {
  const cores = [0, 1, 2].map((offset) => base64Core(value, offset)).filter((core) => core.length >= 4);
  const spellings = [value, ...cores].flatMap((text) => {
    const [inUrl, inJson] = [encodeURIComponent(text), JSON.stringify(text).slice(1, -1)];
    const lowerInUrl = inUrl.replace(/%../g, (code) => code.toLowerCase());
    return [text, inUrl, lowerInUrl, inUrl.replaceAll("%2F", "/"), inJson, inJson.replaceAll("/", "\\/")];
  });
  return Array.from(new Set(spellings), (text) => Buffer.from(text, "latin1"));
}

/** Writes stars into `shown` wherever `bytes` has a spelling. Lengths stay, and with them every kind of framing. */
function starOut(bytes: Buffer, spellings: readonly Buffer[], shown: () => Buffer): void {
  for (const spelling of spellings)
    for (let at = bytes.indexOf(spelling); at >= 0; at = bytes.indexOf(spelling, at + 1))
      shown().fill(STAR, at, at + spelling.length);
}

export function maskText(text: string, spellings: readonly Buffer[]): string {
  const shown = Buffer.from(text, "latin1");
  starOut(Buffer.from(shown), spellings, () => shown);
  return shown.toString("latin1");
}

/** How many bytes at the end could be the start of a spelling. */
function openEnd(bytes: Buffer, spelling: Buffer): number {
  const first = spelling.readUInt8(0);
  const from = Math.max(0, bytes.length - spelling.length + 1);
  for (let at = bytes.indexOf(first, from); at >= 0; at = bytes.indexOf(first, at + 1))
    if (bytes.compare(spelling, 0, bytes.length - at, at) === 0) return bytes.length - at;
  return 0;
}

/**
 * Hides spellings in a stream, however it is cut. Only an end that could be the start of one waits for more, and not
 * even that if it is a letter or three: a WebSocket message that ends in "s" must not wait for the next one.
 */
export function maskStream(spellings: readonly Buffer[]): Transform {
  // The open end as it came, as it is to be shown, and how much of it has gone out.
  let [tail, shownTail, sent]: [Buffer, Buffer, number] = [Buffer.alloc(0), Buffer.alloc(0), 0];
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const bytes = tail.length > 0 ? Buffer.concat([tail, chunk]) : chunk;
      let shown = tail.equals(shownTail) ? bytes : Buffer.concat([shownTail, chunk]);
      starOut(bytes, spellings, () => {
        if (shown === bytes) shown = Buffer.from(bytes);
        return shown;
      });
      let [kept, held] = [0, 0];
      for (const spelling of spellings) {
        const length = openEnd(bytes, spelling);
        kept = Math.max(kept, length);
        if (length > Math.min(3, spelling.length / 6)) held = Math.max(held, length);
      }
      const end = Math.max(sent, bytes.length - held);
      const output = shown.subarray(sent, end);
      const start = bytes.length - kept;
      [tail, shownTail, sent] = [bytes.subarray(start), shown.subarray(start), end - start];
      done(null, output.length > 0 ? output : undefined);
    },
    flush: (done) => done(null, sent < shownTail.length ? shownTail.subarray(sent) : undefined),
  });
}
