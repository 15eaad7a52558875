import { blockOf, isAddress } from "../hosts/address.ts";
import { canonicalHost, type Target } from "../hosts/target.ts";

export const VERSION = 5;
export const LOGIN_VERSION = 1;
export const CONNECT = 1;
export const METHOD = { open: 0, login: 2, none: 255 };
export const REPLY = { done: 0, failed: 1, notAllowed: 2, unreachable: 4, badCommand: 7, badAddress: 8 };
const TYPE = { four: 1, name: 3, six: 4 };

/** Bytes after their count. */
export const counted = (bytes: Buffer): Buffer => Buffer.concat([Buffer.of(bytes.length), bytes]);

/** The offset just past the counted bytes at `at`, once their count has come. */
export const endOfCounted = (bytes: Buffer, at: number | undefined): number | undefined =>
  at !== undefined && at < bytes.length ? at + 1 + bytes.readUInt8(at) : undefined;

/** A request or a reply, which differ only in what `code` means. */
export function message(code: number, { host, port }: Target = { host: "0.0.0.0", port: 0 }): Buffer {
  const block = isAddress(host) ? blockOf(host) : undefined;
  const type = block ? (block.family === 4 ? TYPE.four : TYPE.six) : TYPE.name;
  const address = block
    ? Buffer.from(block.first.toString(16).padStart(block.family === 4 ? 8 : 32, "0"), "hex")
    : counted(Buffer.from(host));
  return Buffer.concat([Buffer.of(VERSION, code, 0, type), address, Buffer.of(port >> 8, port & 255)]);
}

export function lengthOfMessage(bytes: Buffer): number | undefined {
  if (bytes.length < 5) return undefined;
  return { [TYPE.four]: 10, [TYPE.six]: 22, [TYPE.name]: 7 + bytes.readUInt8(4) }[bytes.readUInt8(3)] ?? 5;
}

export function targetOfMessage(bytes: Buffer): Target | undefined {
  const end = (lengthOfMessage(bytes) ?? 0) - 2;
  const text = {
    [TYPE.four]: () => bytes.subarray(4, end).join("."),
    [TYPE.six]: () => bytes.toString("hex", 4, end).replace(/.{4}(?!$)/g, "$&:"),
    [TYPE.name]: () => bytes.toString("utf8", 5, end),
  }[bytes.readUInt8(3)]?.();
  const host = text && canonicalHost(text);
  const port = host && bytes.readUInt16BE(end);
  return host && port ? { host, port } : undefined;
}
