import { fstatSync, openSync } from "node:fs";
import { Failure, t } from "@paddock/cli";
import { readAt, withFd } from "@paddock/sys";
import { runProgram } from "../programs.ts";

const QCOW2 = 0x514649fb;
const BOOT_SECTOR = 0x55aa;
const EXTERNAL_DATA = 4n;

export interface Disk {
  format: "qcow2" | "raw";
  /** As the guest sees it. */
  size: number;
  /** Whether it names another file, whose contents the guest would then see. */
  needsOtherFile: boolean;
}

/** Undefined for a file that is no disk. */
export const inspectDisk = (path: string): Disk | undefined =>
  withFd(openSync(path, "r"), (fd) => {
    const head = readAt(fd, Buffer.alloc(512), 0);
    if (head.length < 512) return undefined;
    if (head.readUInt32BE(0) !== QCOW2) {
      const isDisk = head.readUInt16BE(510) === BOOT_SECTOR;
      return isDisk ? { format: "raw", size: fstatSync(fd).size, needsOtherFile: false } : undefined;
    }
    const hasExternalData = head.readUInt32BE(4) > 2 && (head.readBigUInt64BE(72) & EXTERNAL_DATA) !== 0n;
    const needsOtherFile = hasExternalData || head.readBigUInt64BE(8) !== 0n;
    return { format: "qcow2", size: Number(head.readBigUInt64BE(24)), needsOtherFile };
  });

/** The disk in a file that is to be an image. `subject` is what the user calls it. */
export function checkedImage(path: string, subject: string): Disk {
  const disk = inspectDisk(path);
  if (!disk) throw new Failure(subject, t`not a disk image`, t`use a cloud image in qcow2 or raw format, unpacked`);
  if (!disk.needsOtherFile) return disk;
  throw new Failure(subject, t`this image rests on another file`, t`flatten it with \`qemu-img convert -O qcow2\``);
}

export function sizeOfDisk(path: string): number {
  const disk = inspectDisk(path);
  if (!disk) throw new Failure(path, t`not a disk image`);
  return disk.size;
}

export const wholeMebibytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20) * 2 ** 20;

export const qemuImg = (...words: string[]): Promise<unknown> => runProgram(["qemu-img", ...words]);
