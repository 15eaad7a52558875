import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Failure, t } from "@paddock/cli";
import { unless, userPath } from "@paddock/sys";
import { type Bundle, parseBundle } from "./bundle-file.ts";
import { guestPath } from "./guest-files.ts";
import { type Plan, planInstall } from "./plan.ts";
import type { InstallEntry } from "./target.ts";
import { BUNDLE_NAME } from "./words.ts";

const MOST_BYTES = 2 ** 20;

const ABOUT: Readonly<Record<string, string>> = {
  docker: t`Docker Engine and Compose (not in a container)`,
  golang: t`Go, as the system packages it`,
  nodejs: t`Node.js in nvm; by default the newest with long-term support`,
  nvm: t`the manager of Node.js versions`,
  pnpm: t`pnpm; by default the newest`,
  proxychains: t`proxychains, which sends a program's connections to a proxy`,
  psql: t`PostgreSQL's client`,
  pyenv: t`the manager of Python versions, and what it needs to build them`,
  python: t`Python, built by pyenv; by default the newest`,
  rust: t`Rust through rustup; by default the stable toolchain`,
  tmux: t`tmux`,
};

export const ownBundlesFolder = (): string => userPath("CONFIG", "vmctl", "bundles");

function filesIn(folder: string, isOwn: boolean): [string, { path: string; isOwn: boolean }][] {
  return (unless(["ENOENT"], () => readdirSync(folder)) ?? [])
    .filter((file) => /\.sh$/i.test(file))
    .map((file) => [file.slice(0, -".sh".length).toLowerCase(), { path: join(folder, file), isOwn }]);
}

/** Reads a bundle only when it is asked for, so that a mistake in one does not stop the others. */
function catalogue(): Map<string, () => Bundle> {
  const files = [...filesIn(guestPath("bundles"), false), ...filesIn(ownBundlesFolder(), true)];
  const reader = (name: string, path: string, isOwn: boolean) => (): Bundle => {
    const stat = statSync(path);
    if (!stat.isFile() || stat.size > MOST_BYTES) throw new Failure(path, t`a bundle must be a file of at most 1 MiB`);
    const bundle = parseBundle(name, readFileSync(path, "utf8"), path, isOwn);
    return isOwn ? bundle : { ...bundle, about: ABOUT[name] ?? "" };
  };
  return new Map(
    files
      .filter(([name]) => BUNDLE_NAME.test(name) && name !== "apt")
      .map(([name, { path, isOwn }]) => [name, reader(name, path, isOwn)]),
  );
}

/** Every bundle, by name. One of the user's own takes the place of vmctl's. */
export const listBundles = (): Bundle[] =>
  [...catalogue()].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, read]) => read());

/** What it takes to install the entries. Fails for an unknown bundle, and for bundles that need each other. */
export const checkEntries = (entries: readonly InstallEntry[]): Plan => planInstall(entries, catalogue());
