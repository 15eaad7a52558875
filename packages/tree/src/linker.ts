import {
  type BytePath,
  DENIED,
  Folder,
  lastStat,
  linkat,
  MISSING,
  makeFolders,
  queryAt,
  toNative,
  unless,
} from "@paddock/sys";

/**
 * Hard-links paths from one tree into another. A snapshot is little else, so the two folders of a run of
 * neighbours stay open, and each file costs two bare calls.
 */
export class Linker {
  private readonly from: Folder;
  private prefix: BytePath | undefined;
  private fromFolder: Folder | undefined;
  private toFolder: Folder | undefined;

  constructor(
    from: string,
    private readonly to: Folder,
  ) {
    this.from = Folder.open(from);
  }

  close(): void {
    this.leave();
    this.from.close();
  }

  /**
   * False where the file cannot be linked, or has not the given size and time. The caller then copies it, which
   * meets any error that matters. A negative size is no demand.
   */
  link(path: BytePath, size: number, mtime: number): boolean {
    const start = path.lastIndexOf("/") + 1;
    if (this.prefix?.length !== start || !path.startsWith(this.prefix)) this.enter(path.slice(0, start));
    const { fromFolder, toFolder } = this;
    const name = toNative(path.slice(start));
    if (!fromFolder || !toFolder || linkat(fromFolder.fd, name, toFolder.fd, name, 0) < 0) return false;
    if (size < 0) return true;
    if (queryAt(toFolder.fd, name) === 0) {
      const stat = lastStat();
      // Some disks keep only whole seconds.
      const hasTime = stat.mtime === mtime || (stat.mtime % 1e6 === 0 && Math.abs(stat.mtime - mtime) < 2e6);
      if (stat.size === size && hasTime) return true;
    }
    this.to.unlink(path);
    return false;
  }

  private enter(prefix: BytePath): void {
    const path = prefix.slice(0, -1);
    this.leave();
    makeFolders(this.to, path, 0o700);
    this.toFolder = this.to.openFolder(path);
    this.fromFolder = unless([...MISSING, ...DENIED], () => this.from.openFolder(path));
    this.prefix = prefix;
  }

  private leave(): void {
    this.fromFolder?.close();
    this.toFolder?.close();
    this.prefix = this.fromFolder = this.toFolder = undefined;
  }
}
