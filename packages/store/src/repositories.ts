import { type BytePath, type Folder, isFolder, readFile } from "@paddock/sys";
import { walk } from "@paddock/tree";
import { ifReadable } from "./contents.ts";

/** The outermost `.git` that a path is, or lies in. */
export const repositoryOf = (path: BytePath): BytePath | undefined => /^(?:.*?\/)??\.git(?=\/|$)/s.exec(path)?.[0];

function hasObjects(root: Folder, git: BytePath): boolean {
  const list = (name: string) => ifReadable(() => root.list(`${git}/objects/${name}`.replace(/\/$/, ""))) ?? [];
  return (
    list("pack").some((name) => name.endsWith(".pack")) ||
    list("info").includes("alternates") ||
    list("").some((name) => name.length === 2 && list(name).length > 0)
  );
}

function packsOf(root: Folder, git: BytePath): Map<BytePath, number> {
  const folder = `${git}/objects/pack`;
  const names = (ifReadable(() => root.list(folder)) ?? []).filter((name) => name.endsWith(".pack"));
  return new Map(names.map((name) => [name, ifReadable(() => root.stat(`${folder}/${name}`))?.size ?? 0]));
}

const sizeOf = (packs: Map<BytePath, number>): number => [...packs.values()].reduce((sum, size) => sum + size, 0);

/** Whether a repository has lost all of its objects, or nearly all that was packed. Packing would leave a new pack. */
export function hasLostObjects(before: Folder, after: Folder, git: BytePath): boolean {
  if (!hasObjects(after, git)) return hasObjects(before, git);
  const [had, has] = [packsOf(before, git), packsOf(after, git)];
  return [...has.keys()].every((name) => had.has(name)) && sizeOf(has) * 10 < sizeOf(had);
}

const hasRefs = (root: Folder, git: BytePath): boolean =>
  root.stat(`${git}/packed-refs`) !== undefined ||
  [...walk(root, { from: `${git}/refs` }).tree.values()].some((stat) => !isFolder(stat)) ||
  /^[0-9a-f]{40}/.test(readFile(root, `${git}/HEAD`, 8192)?.toString() ?? "");

/**
 * Whether git would take `git` for a repository, and it has not been emptied since a snapshot.
 * It is only looked at: running git there would run whatever its configuration says.
 */
export function isIntact(source: Folder, snapshot: Folder, git: BytePath): boolean {
  const begins = (path: BytePath, start: RegExp) => start.test(readFile(source, path, 8192)?.toString() ?? "");
  const hasFolder = (path: BytePath) => isFolder(source.stat(path) ?? { mode: 0 });
  const check = () =>
    hasFolder(git)
      ? begins(`${git}/HEAD`, /^(ref: *refs\/|[0-9a-f]{40})/) &&
        hasFolder(`${git}/refs`) &&
        hasFolder(`${git}/objects`) &&
        !hasLostObjects(snapshot, source, git) &&
        (hasRefs(source, git) || !ifReadable(() => hasRefs(snapshot, git)))
      : begins(git, /^gitdir: /);
  return ifReadable(check) ?? false;
}
