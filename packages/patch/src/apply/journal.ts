import {
  type BytePath,
  childPath,
  closeFd,
  DENIED,
  type Folder,
  lastName,
  MISSING,
  makeFolders,
  parentPath,
  readFile,
  temporaryName,
  unless,
  waitForLock,
  writeAll,
} from "@paddock/sys";
import { bytesVersion, type Version } from "@paddock/tree";
import { blobId } from "../blob-id.ts";

// The name carries the format's version.
const JOURNAL = "apply.1";
const UNFINISHED = "unfinished";
/** A path that no run can have written, or that is out of reach now, must not stand in the way of every later run. */
const NOT_OURS = [...MISSING, ...DENIED, "EINVAL", "EISDIR", "ENAMETOOLONG", "EILSEQ"];

/**
 * What a run that is killed leaves for the next: the path of the file that it was writing, and an empty
 * file for each merge that it made. Merging a second time could put markers inside markers.
 * One run at a time holds it.
 */
export class Journal {
  private readonly folder: Folder;
  private readonly unfinished: number;

  constructor(home: Folder, target: Folder) {
    makeFolders(home, JOURNAL, 0o700);
    this.folder = home.openFolder(JOURNAL);
    waitForLock(this.folder.fd, "exclusive");
    const remains = readFile(this.folder, UNFINISHED)?.toString("latin1").split("\0")[0];
    if (remains && /^\.paddock-.*\.tmp$/.test(lastName(remains))) unless(NOT_OURS, () => target.unlink(remains));
    unless(MISSING, () => this.folder.unlink(UNFINISHED));
    this.unfinished = this.folder.createFile(UNFINISHED, 0o600);
  }

  /** A free name beside `path`. If this run is killed, the next removes what has that name. */
  temporaryBeside(path: BytePath): BytePath {
    const temporary = childPath(parentPath(path), temporaryName());
    writeAll(this.unfinished, Buffer.from(`${temporary}\0`, "latin1"), 0);
    return temporary;
  }

  /** To be called before `result` is put at `path`. */
  noteMerge(path: BytePath, theirs: Version, result: Version): void {
    unless(["EEXIST"], () => closeFd(this.folder.createFile(receiptName(path, theirs, result), 0o600)));
  }

  /** Whether `ours` came of merging `theirs`. */
  hasMerged(path: BytePath, theirs: Version, ours: Version): boolean {
    return this.folder.stat(receiptName(path, theirs, ours)) !== undefined;
  }

  close(): void {
    closeFd(this.unfinished);
    this.folder.close();
  }
}

const receiptName = (path: BytePath, theirs: Version, result: Version): BytePath =>
  blobId(bytesVersion(0, Buffer.from(`${blobId(theirs)} ${blobId(result)} ${path}`, "latin1")));
