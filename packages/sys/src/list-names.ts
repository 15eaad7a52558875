import { readdirSync } from "node:fs";
import { rewind } from "./blocks.ts";
import type { BytePath } from "./byte-path.ts";
import { checked, isMac, native } from "./libc.ts";

const getdents = native("long syscall(long, long, void *, long)");
const SYS_GETDENTS64 = process.arch === "x64" ? 217 : 61;
const RECORD_LENGTH_AT = 16;
const TYPE_AT = 18;
const DT_REG = 8;
const NAME_AT = 19;
const records = Buffer.allocUnsafeSlow(64 * 1024);

/** The names in an open folder, in byte order. Regular files that `wantsFile` refuses may be left out. */
export function listNames(fd: number, path: () => Buffer, wantsFile?: (name: BytePath) => boolean): BytePath[] {
  // macOS has no public call that lists a descriptor into a buffer. A swapped path can only give
  // wrong names there: each is looked up in the open folder before it is used.
  if (isMac) return readdirSync(path(), "latin1").sort();
  const names: BytePath[] = [];
  rewind(fd);
  for (;;) {
    const length = checked(getdents(SYS_GETDENTS64, fd, records, records.length), "getdents");
    if (length === 0) return names.sort();
    const text = records.toString("latin1", 0, length);
    for (let at = 0; at < length; at += records.readUInt16LE(at + RECORD_LENGTH_AT)) {
      const name = text.slice(at + NAME_AT, text.indexOf("\0", at + NAME_AT));
      if (wantsFile && records[at + TYPE_AT] === DT_REG && !wantsFile(name)) continue;
      if (name !== "." && name !== "..") names.push(name);
    }
  }
}
