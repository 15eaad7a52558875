import {
  closeSync,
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

/** What is cached gets run, so it lies where no sandbox can write. V8 would notice only a new length of the script. */
export function cachePathFor(script: string): string {
  const { ino, ctimeMs } = statSync(script);
  return userPath("STATE", "confine", "compiled", `${process.version}-${process.arch}-${ino}-${ctimeMs}`);
}

export function readStartCache(path: string): Buffer | undefined {
  try {
    // Under sudo, the home may be that of a less trusted user.
    const fd = openSync(path, "r");
    const code = fstatSync(fd).uid === process.geteuid?.() ? readFileSync(fd) : undefined;
    closeSync(fd);
    return code;
  } catch {
    return undefined;
  }
}

export function writeStartCache(path: string, code: Buffer): void {
  const folder = dirname(path);
  const temporary = `${path}.${process.pid}`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Each version of Node that the user switches between has a file. Only those of this one are out of date.
    for (const name of readdirSync(folder)) if (name.startsWith(`${process.version}-`)) rmSync(join(folder, name));
    writeFileSync(temporary, code, { mode: 0o600, flush: true });
    renameSync(temporary, path);
  } catch {
    // The next start is slower, and no worse.
  }
}
