import { constants, fchmodSync } from "node:fs";
import { O_CLOEXEC } from "@paddock/sys";
import { close, E, pathToFd, syscall } from "../kernel/syscall.ts";
import { ANSWERED, type Answer, type Call, orRefuse } from "./call.ts";

const { O_CREAT, O_EXCL, O_TRUNC } = constants;
const O_ACCMODE = 3;
const F_DUPFD_CLOEXEC = 1030;
const MFD_CLOEXEC = 1;

export const isSharedMemory = (path: string): boolean => /^\/dev\/shm\/[^/]{1,255}$/.test(path);

/** A /dev/shm for the run alone, made of files in memory. The host's holds other programs' data, and stays closed. */
export class SharedMemory {
  private readonly files = new Map<string, number>();

  open(call: Call, path: string, flags: number, mode: number): Answer {
    let file = this.files.get(path);
    if (file !== undefined && flags & O_CREAT && flags & O_EXCL) return -E.EEXIST;
    if (file === undefined && !(flags & O_CREAT)) return -E.ENOENT;
    const isNew = file === undefined;
    file ??= orRefuse(syscall("memfd_create", "shm", MFD_CLOEXEC));
    this.files.set(path, file);
    const opened = call.open(pathToFd(file), flags & (O_ACCMODE | O_TRUNC));
    if (isNew) fchmodSync(file, mode & 0o700);
    call.answerWithFd(opened, flags & O_CLOEXEC);
    return ANSWERED;
  }

  link(from: string, to: string): Answer {
    const file = this.files.get(from);
    if (file === undefined) return -E.ENOENT;
    if (this.files.has(to)) return -E.EEXIST;
    this.files.set(to, orRefuse(syscall("fcntl", file, F_DUPFD_CLOEXEC, 0)));
    return 0;
  }

  unlink(path: string): Answer {
    const file = this.files.get(path);
    if (file === undefined) return -E.ENOENT;
    this.files.delete(path);
    close(file);
    return 0;
  }

  clear(): void {
    for (const path of this.files.keys()) this.unlink(path);
  }
}
