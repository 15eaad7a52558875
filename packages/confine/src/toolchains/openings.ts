import { existsSync, readdirSync } from "node:fs";
import { decidingRule, type Link, type Rule } from "@paddock/sandbox";
import { DENIED, isWithin, MISSING, resolveLinks, unless } from "@paddock/sys";

export const entriesOf = (folder: string) =>
  unless([...MISSING, ...DENIED], () => readdirSync(folder, { withFileTypes: true })) ?? [];

/** The paths below `folder` that exist and match a pattern, in which `*` stands for any name. */
function matches(folder: string, pattern: string): string[] {
  const star = pattern.indexOf("*");
  if (star < 0) return existsSync(`${folder}/${pattern}`) ? [`${folder}/${pattern}`] : [];
  const parent = `${folder}/${pattern.slice(0, star)}`;
  const folders = entriesOf(parent).filter((entry) => entry.isDirectory());
  return folders.flatMap(({ name }) => matches(parent + name, pattern.slice(star + 2)));
}

/** Collects what confine opens for reading by itself, and keeps that away from what is not a toolchain's. */
export class Openings {
  readonly rules: Rule[] = [];
  readonly links: Link[] = [];

  constructor(
    /** The rules of every sandbox. */
    private readonly system: Rule[],
    /** Neither entered nor opened with a folder above: the project, and all that a sandbox can write. */
    private readonly apart: readonly string[],
    private readonly home: string,
  ) {}

  /** The real path of something that is there, and that no sandbox had a say in. Its links will resolve inside. */
  follow(path: string): string | undefined {
    const found = resolveLinks(path);
    const isApart = (step: { path: string }) => this.apart.some((folder) => isWithin(step.path, folder));
    if (!found.exists || isApart(found) || found.links.some(isApart)) return undefined;
    this.links.push(...found.links);
    return found.path;
  }

  isOpen(real: string): boolean {
    return (
      decidingRule({ rules: this.system }, real)?.access === "read" ||
      this.rules.some(({ path }) => isWithin(real, path))
    );
  }

  isTooWide(real: string): boolean {
    return isWithin(this.home, real) || this.apart.some((folder) => isWithin(folder, real));
  }

  /** Opens a path, less what the patterns in `tokens` match. Returns its real path, unless it stays closed. */
  open(path: string, reason: string, tokens: readonly string[] = []): string | undefined {
    const real = this.follow(path);
    if (real === undefined || this.isTooWide(real)) return undefined;
    if (this.isOpen(real)) return real;
    const closed = tokens.flatMap((pattern) => matches(real, pattern));
    this.openAround(real, reason, closed);
    return real;
  }

  // Not every tier can hide a file in an open folder, so its neighbours are opened instead of the folder.
  private openAround(path: string, reason: string, closed: readonly string[]): void {
    if (closed.includes(path)) return;
    if (!closed.some((file) => isWithin(file, path))) return void this.rules.push({ path, access: "read", reason });
    for (const entry of entriesOf(path)) {
      const child = `${path}/${entry.name}`;
      if (entry.isSymbolicLink()) this.links.push(...resolveLinks(child).links.slice(0, 1));
      else this.openAround(child, reason, closed);
    }
  }
}
