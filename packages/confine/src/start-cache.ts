import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { userPath } from "@paddock/sys";

/** What one start has worked out, for the next. */
export interface StartCache {
  /** The path of koffi's native part. */
  addon: string;
  /** V8's compiled form of the script. */
  code: Buffer;
}

/** What is cached gets run, so it lies where no sandbox can write. V8 would notice only a new length of the script. */
export function cachePathFor(script: string): string {
  const { ino, ctimeMs } = statSync(script);
  return userPath("STATE", "confine", "compiled", `${process.version}-${process.arch}-${ino}-${ctimeMs}`);
}

export function readStartCache(path: string): StartCache | undefined {
  try {
    const fd = openSync(path, "r");
    // Under sudo, the home may be that of a less trusted user.
    const bytes = fstatSync(fd).uid === process.geteuid?.() ? readFileSync(fd) : Buffer.alloc(0);
    closeSync(fd);
    const end = bytes.indexOf(0);
    const addon = bytes.toString("utf8", 0, Math.max(end, 0));
    return existsSync(addon) ? { addon, code: bytes.subarray(end + 1) } : undefined;
  } catch {
    return undefined;
  }
}

export function writeStartCache(path: string, { addon, code }: StartCache): void {
  const folder = dirname(path);
  const temporary = `${path}.${process.pid}`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Each version of Node that the user switches between has a file. Only those of this one are out of date.
    for (const name of readdirSync(folder)) if (name.startsWith(`${process.version}-`)) rmSync(join(folder, name));
    writeFileSync(temporary, Buffer.concat([Buffer.from(`${addon}\0`), code]), { mode: 0o600, flush: true });
    renameSync(temporary, path);
  } catch {
    // The next start is slower, and no worse.
  }
}
