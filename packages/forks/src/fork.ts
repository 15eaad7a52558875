import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Failure, nearPath, shellWord, t } from "@paddock/cli";
import { realPath } from "@paddock/gitdir";
import { DENIED, Folder, makeFolders, removeTree, temporaryName, tryLock, unless, waitForLock } from "@paddock/sys";
import { pointAtHistory } from "./history.ts";
import { ANCHOR_IN_FORK, baseOf, IN_BASE } from "./layout.ts";
import { type ForkRecord, locateSource, readRecord, writeRecord } from "./record.ts";
import { shelter } from "./shelter.ts";

/** A fork and its base. Versions that come from it can be read until it is closed. */
export class Fork {
  readonly base: string;
  readonly source: string;
  private readonly folders = new Map<string, Folder>();
  private readonly others: { close(): void }[] = [];
  private turns = 0;

  constructor(
    readonly path: string,
    public record: ForkRecord,
  ) {
    this.base = baseOf(path);
    this.source = locateSource(path, record);
  }

  /** What `-n` takes to come back to it. Undefined for a fork that was put elsewhere. */
  get name(): string | undefined {
    return this.path.startsWith(`${this.source}.`) && dirname(this.path) === dirname(this.source)
      ? this.path.slice(this.source.length + 1)
      : undefined;
  }

  get created(): Date {
    return new Date(this.record.created);
  }

  get root(): Folder {
    return this.open(this.path);
  }

  get baseFolder(): Folder {
    return this.open(this.base);
  }

  get packs(): Folder {
    return this.open(`${this.base}/${IN_BASE.packs}`);
  }

  /** Undefined where the source is gone. */
  get sourceFolder(): Folder | undefined {
    return unless(["ENOENT", "ENOTDIR"], () => this.open(this.source));
  }

  /** Waits until no other process reads or writes the manifest and the ledger. Returns the way to end the turn. */
  takeTurn(): () => void {
    if (this.turns++ === 0) waitForLock(this.packs.fd, "exclusive");
    return () => void (--this.turns === 0 && waitForLock(this.packs.fd, "released"));
  }

  inTurn<T>(action: () => T): T {
    const end = this.takeTurn();
    try {
      return action();
    } finally {
      end();
    }
  }

  /** An empty folder in the base, for the length of a turn. What a killed process left there goes first. */
  async withScratch<T>(use: (scratch: Folder) => Promise<T>): Promise<T> {
    const end = this.takeTurn();
    const name = `${IN_BASE.scratch}/${temporaryName()}`;
    try {
      removeTree(this.baseFolder, IN_BASE.scratch);
      makeFolders(this.baseFolder, name);
      const scratch = this.baseFolder.openFolder(name);
      return await use(scratch).finally(() => scratch.close());
    } finally {
      removeTree(this.baseFolder, IN_BASE.scratch);
      end();
    }
  }

  closeWithIt<T extends { close(): void }>(other: T): T {
    this.others.push(other);
    return other;
  }

  close(): void {
    for (const open of [...this.folders.values(), ...this.others.splice(0)]) open.close();
    this.folders.clear();
  }

  private open(path: string): Folder {
    const folder = this.folders.get(path) ?? Folder.open(path);
    this.folders.set(path, folder);
    return folder;
  }
}

const hasBase = (path: string): boolean => existsSync(join(baseOf(path), IN_BASE.record));

/** The outermost one decides: a base within a fork is something that a sandbox could have written. */
export function enclosingForkPath(realFolder: string): string | undefined {
  let outermost: string | undefined;
  for (let folder = realFolder; folder !== "/"; folder = dirname(folder)) if (hasBase(folder)) outermost = folder;
  return outermost;
}

/** The fork that a path is in, if any. */
export function enclosingFork(path: string): Fork | undefined {
  const found = enclosingForkPath(realPath(path) ?? resolve(path));
  return found === undefined ? undefined : openFork(found);
}

export function openFork(typed: string): Fork {
  const path = realPath(typed);
  if (!path) throw new Failure(typed, t`no such fork`, t`\`fsfork -l\` lists the forks of a project`);
  const outer = enclosingForkPath(path);
  if (outer && outer !== path) {
    throw new Failure(typed, t`is inside a fork`, t`name the fork itself: ${shellWord(nearPath(outer))}`);
  }
  const record = outer && Folder.with(baseOf(path), readRecord);
  if (!record && existsSync(join(path, ".git", ANCHOR_IN_FORK))) {
    const nextStep = t`its files are all there: move the base back, or take them with \`fsdiff SOURCE ${shellWord(typed)}\``;
    throw new Failure(typed, t`has lost its base, ${nearPath(baseOf(path))}`, nextStep);
  }
  if (!record) {
    throw new Failure(typed, t`is not a fork`, t`a fork has its base beside it, and ${nearPath(baseOf(path))} is none`);
  }
  const fork = new Fork(path, record);
  if (record.path !== path) {
    unless([...DENIED, "EROFS"], () => {
      for (const repository of record.repositories)
        pointAtHistory({ root: fork.root, forkPath: path, base: fork.baseFolder }, repository);
      if (record.repositories.length > 0) shelter(fork.baseFolder);
      fork.record = { ...record, path };
      writeRecord(fork.baseFolder, fork.record);
    });
  }
  return fork;
}

/** Marks a fork as in use, until the returned function is called or the process ends. */
export function holdFork(fork: Fork): () => void {
  const base = Folder.open(fork.base);
  waitForLock(base.fd, "shared");
  if (base.stat(IN_BASE.record)) return () => base.close();
  base.close();
  throw new Failure(nearPath(fork.path), t`has just been removed`);
}

/** Keeps others from holding the fork until it is closed. False where one holds it now. */
export const claimFork = (fork: Fork): boolean => tryLock(fork.baseFolder.fd, "exclusive");

/** The home of the sandboxes that run in this fork. */
export const homeOf = (fork: Pick<Fork, "base">): string => join(fork.base, IN_BASE.home);

/** The git objects that the fork borrows. A sandbox must read them and must not write there. */
export const historyOf = (fork: Pick<Fork, "base">): string => join(fork.base, IN_BASE.history);
