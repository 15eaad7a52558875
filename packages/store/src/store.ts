import { constants, fsyncSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { Failure, shellWord, t, toFailure } from "@paddock/cli";
import {
  checked,
  closeFd,
  DENIED,
  Folder,
  hasCode,
  isWithin,
  openat,
  temporaryName,
  tryLock,
  unless,
  withFd,
} from "@paddock/sys";
import { writeState } from "@paddock/tree";
import type { Snapshot } from "./catalog.ts";
import { areSettings, DEFAULT_SETTINGS, type Settings } from "./settings.ts";
import { FORMAT, HIDDEN, readStoreFile, STORE_FILE, type StoreFile, sourcesIn } from "./store-file.ts";

const LOCK_FILE = "lock";
const LOCK_RETRY_MS = 50;

/** How a disk says that it takes no more. */
export const CANNOT_WRITE = ["ENOSPC", "EDQUOT", "EROFS"];

/** A folder and its store, as absolute paths with no link in them. Neither has to exist. */
export interface Place {
  source: string;
  store: string;
}

/** Opens the source, unless it is gone. */
export function openSource({ source }: Place): Folder | undefined {
  const real = unless(["ENOENT"], () => realpathSync.native(source));
  if (real !== undefined && real !== source) throw new Failure(source, t`has become a link to ${real}`);
  return real === undefined ? undefined : Folder.open(source);
}

function makeStore(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Failure(path, toFailure(error).problem, t`the store cannot be made there; name another place with --to`);
  }
}

/** An open store. Reading needs no lock, since snapshots come and go by rename. */
export class Store implements Place {
  readonly source: string;
  readonly store: string;
  private file: StoreFile | undefined;
  settings: Settings = DEFAULT_SETTINGS;
  /** What `readCatalog` last found. */
  described = new Map<string, Snapshot>();

  private constructor(
    place: Place,
    readonly root: Folder,
  ) {
    this.source = place.source;
    this.store = place.store;
  }

  /** Runs `use` on the open store, then closes it. */
  static async with<T>(place: Place, use: (store: Store) => T | Promise<T>, { create = false } = {}): Promise<T> {
    if (isWithin(place.source, place.store)) {
      throw new Failure(place.store, t`a store cannot be its own source or hold it`, t`name another folder with --to`);
    }
    if (create) makeStore(place.store);
    const root = unless(["ENOENT"], () => Folder.open(place.store));
    if (!root) {
      const step = t`take one with \`snapshot ${shellWord(place.source)}\`, or name the store with --to`;
      throw new Failure(place.source, t`has no snapshots in ${place.store}`, step);
    }
    try {
      const store = new Store(place, root);
      store.load();
      return await use(store);
    } finally {
      root.close();
    }
  }

  private load(): void {
    this.file = readStoreFile(this.root);
    if (!this.file) return;
    if (!sourcesIn(this.file, this.store).includes(this.source)) {
      const moved = t`if ${basename(this.source)} is that folder, moved, set "source" in ${this.pathOf(STORE_FILE)}`;
      const problem = t`holds the snapshots of ${this.file.source}, not of ${this.source}`;
      throw new Failure(this.store, problem, t`name another store with --to\n${moved}`);
    }
    const { keep, method, maxSize, exclude } = this.file;
    this.settings = { keep, method, maxSize, exclude };
  }

  pathOf(...names: string[]): string {
    return join(this.store, ...names);
  }

  /** Runs `work` as the only writer. `onWait` is told once if another is at work. */
  async locked<T>(work: () => T | Promise<T>, onWait?: () => void): Promise<T> {
    const lock = this.openLock();
    try {
      for (let tries = 0; !tryLock(lock, "exclusive"); tries++) {
        if (tries === 10) onWait?.();
        await new Promise((resume) => setTimeout(resume, LOCK_RETRY_MS));
      }
      this.load();
      return await work();
    } finally {
      closeFd(lock);
    }
  }

  /** Some disks give everything one owner, so a stranger's id is held against that of a new folder. */
  isOwn(): boolean {
    const { root } = this;
    const owner = root.stat(HIDDEN)?.owner;
    if (owner === undefined || owner === process.geteuid?.()) return true;
    const probe = `${HIDDEN}/${temporaryName()}`;
    try {
      root.mkdir(probe);
      return root.stat(probe)?.owner === owner;
    } catch (error) {
      return hasCode(error, ...CANNOT_WRITE);
    } finally {
      unless([...DENIED, "ENOENT", "EROFS"], () => root.rmdir(probe));
    }
  }

  private openLock(): number {
    const { root } = this;
    if (!this.isOwn()) {
      throw new Failure(
        this.store,
        t`belongs to another user`,
        t`run snapshot as that user, or name another with --to`,
      );
    }
    const name = `${HIDDEN}/${LOCK_FILE}`;
    if (!root.stat(name)) {
      unless(["EEXIST"], () => root.mkdir(HIDDEN, 0o700));
      unless(["EEXIST"], () => closeFd(root.createFile(name, 0o600)));
    }
    // NFS locks only what is open for writing, and a disk that has turned read-only must still restore.
    const path = this.pathOf(name);
    const forWriting = () => checked(openat(root.fd, name, constants.O_RDWR | constants.O_NOFOLLOW), "open", path);
    return unless(["EROFS"], forWriting) ?? root.openFile(name).fd;
  }

  /** Adopts `changes` at once, and saves them if they are news. Call it under the lock. */
  configure(changes: Partial<Settings>): void {
    const settings = { ...this.settings, ...changes };
    if (!areSettings(settings)) throw new Failure(this.store, t`${JSON.stringify(changes)} are not valid settings`);
    this.settings = settings;
    const file = { source: this.source, sourceFromHere: relative(this.store, this.source), ...settings };
    if (JSON.stringify({ format: FORMAT, ...file }) === JSON.stringify(this.file)) return;
    this.save(STORE_FILE, file);
  }

  /** Writes a state file that survives a power cut from here on. */
  save(name: string, state: object): void {
    writeState(this.root, name, FORMAT, state);
    withFd(this.root.openFile(name).fd, fsyncSync);
    this.root.openFolder(dirname(name)).use(({ fd }) => fsyncSync(fd));
  }
}
