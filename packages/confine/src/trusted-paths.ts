import { lstatSync } from "node:fs";
import { resolveLinks, userPath } from "@paddock/sys";
import { entriesOf } from "./toolchains/openings.ts";

const OWN_FOLDERS = { CONFIG: ["confine", "paddock", "vmctl"], DATA: ["confine"], STATE: ["vmctl"] } as const;

/** A path, each link on the way to it, and the same for the links in it, as far as `depth` folders down. */
function withLinks(path: string, depth: number): string[] {
  const found = resolveLinks(path);
  const inner = depth > 0 ? entriesOf(found.path).filter((entry) => !entry.isFile()) : [];
  return [
    found.path,
    ...found.links.map((link) => link.path),
    ...inner.flatMap(({ name }) => withLinks(`${found.path}/${name}`, depth - 1)),
  ];
}

/** Where Paddock takes policy from: config, recipes, presets and profiles. People link these to a dotfiles folder. */
export function trustedPaths(): string[] {
  return Object.entries(OWN_FOLDERS).flatMap(([kind, names]) => {
    const base = userPath(kind as keyof typeof OWN_FOLDERS);
    const [real, ...links] = withLinks(base, 0);
    const isThere = (name: string) => lstatSync(`${real}/${name}`, { throwIfNoEntry: false });
    return names
      .flatMap((name) => (isThere(name) ? withLinks(`${real}/${name}`, kind === "CONFIG" ? 2 : 0) : `${real}/${name}`))
      .concat(links);
  });
}
