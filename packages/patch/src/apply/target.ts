import { fchmodSync, fchownSync, fstatSync, fsyncSync } from "node:fs";
import {
  type BytePath,
  childPath,
  DENIED,
  type Folder,
  isFile,
  isFolder,
  isLink,
  MISSING,
  makeFolders,
  parentPath,
  type Stat,
  spellingTest,
  toText,
  unless,
  withFd,
  writeAll,
} from "@paddock/sys";
import { isUntouched, liveVersion, type Version, wholeBytes } from "@paddock/tree";
import type { Journal } from "./journal.ts";

/** Why one change cannot be made. The others go on. */
export class Obstacle extends Error {}

/** What stood at a path when it was looked at. Only a file or a link has a version. */
export interface Found {
  path: BytePath;
  stat: Stat | undefined;
  version: Version | undefined;
}

/** What is known of folders, which changes do not name. */
export interface FolderFacts {
  /** Whether the folder was there before the changes, and so is not the user's own new one. */
  wasFolder(path: BytePath): boolean;
  /** Whether it is still there after them, even if empty. */
  staysFolder(path: BytePath): boolean;
}

const inTheWay = (path: BytePath) => new Obstacle(`your ${toText(path)} is in the way`);

/** The folder that takes the changes. Each file goes in whole, through no link, and over nothing unseen. */
export class Target {
  /** Where letter case is ignored, a name also finds the file that was renamed from it. That one must stay. */
  readonly hasExactName: (path: BytePath) => boolean;

  constructor(
    private readonly root: Folder,
    private readonly journal: Journal,
    private readonly facts: FolderFacts,
  ) {
    this.hasExactName = spellingTest(root);
  }

  look(path: BytePath): Found {
    const stat = this.root.stat(path);
    return {
      path,
      stat,
      version: stat && (isFile(stat) || isLink(stat)) ? liveVersion(this.root, path, stat) : undefined,
    };
  }

  /** Removes a file, and the folders that the changes leave empty with it. */
  remove(found: Found): void {
    this.expectUnchanged(found);
    this.root.unlink(found.path);
    for (let folder = parentPath(found.path); folder && !this.facts.staysFolder(folder); folder = parentPath(folder)) {
      if (!this.removeIfEmpty(folder)) return;
    }
  }

  /**
   * Puts `version` in the place of `found`, with the owner of `former`.
   * A merge is the only copy of the user's edits, so it reaches the disk before it takes their place.
   */
  put(found: Found, version: Version, former: Found, isMerged: boolean): void {
    const { path } = found;
    if (found.stat && !found.version) {
      if (!this.holdsOnlyOldFolders(path) || !this.removeFolders(path)) throw inTheWay(path);
      found = { ...found, stat: undefined };
    }
    this.makeParents(path);
    const temporary = this.journal.temporaryBeside(path);
    try {
      if (isLink(version)) this.root.symlink(wholeBytes(version).toString("latin1"), temporary);
      else this.write(temporary, version, former.stat && isFile(former.stat) ? former.path : undefined, isMerged);
      this.expectUnchanged(found);
      this.root.rename(temporary, this.root, path);
    } catch (error) {
      unless(MISSING, () => this.root.unlink(temporary));
      throw error;
    }
  }

  private write(path: BytePath, version: Version, former: BytePath | undefined, isMerged: boolean): void {
    // Set-ID bits are never given to what a sandbox wrote.
    const bits = version.mode & 0o777;
    withFd(this.root.createFile(path, former ? 0o600 : bits | 0o600), (fd) => {
      for (const chunk of version.chunks()) writeAll(fd, chunk);
      if (former === undefined) return;
      const { uid, gid } = withFd(this.root.openFile(former).fd, (old) => fstatSync(old));
      unless([...DENIED, "EINVAL"], () => fchownSync(fd, process.geteuid?.() === 0 ? uid : -1, gid));
      fchmodSync(fd, bits);
      if (isMerged) fsyncSync(fd);
    });
  }

  private expectUnchanged({ path, stat }: Found): void {
    const now = this.root.stat(path);
    if (stat && now ? !isUntouched(stat, now) || stat.size !== now.size : stat !== now) {
      throw new Obstacle("it changed just now");
    }
  }

  private makeParents(path: BytePath): void {
    for (let folder = parentPath(path); folder; folder = parentPath(folder)) {
      const stat = this.root.stat(folder);
      if (stat && !isFolder(stat)) throw inTheWay(folder);
      if (stat) break;
    }
    makeFolders(this.root, parentPath(path));
  }

  private holdsOnlyOldFolders(path: BytePath): boolean {
    const stat = this.root.stat(path);
    if (!stat || !isFolder(stat) || !this.facts.wasFolder(path)) return false;
    return this.root.list(path).every((name) => this.holdsOnlyOldFolders(childPath(path, name)));
  }

  private removeFolders(path: BytePath): boolean {
    return this.root.list(path).every((name) => this.removeFolders(childPath(path, name))) && this.removeIfEmpty(path);
  }

  private removeIfEmpty(folder: BytePath): boolean {
    const isRemoved = unless(["ENOTEMPTY", "EEXIST", "EBUSY", ...DENIED], () => {
      this.root.rmdir(folder);
      return true;
    });
    return isRemoved ?? false;
  }
}
