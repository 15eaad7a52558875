import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, resolve } from "node:path";
import { DENIED, findProgram, isProgram, isWithin, MISSING, resolveLinks, unless } from "@paddock/sys";
import type { Host } from "../host.ts";
import { MANAGERS, type Manager, TOKEN_FILES } from "./managers.ts";
import { entriesOf, type Openings } from "./openings.ts";

const REASON = "a toolchain on PATH";
const PROJECT_MARKS = [".git", ".hg", "package.json", "pyproject.toml", "Cargo.toml", "go.mod", "Gemfile", "Makefile"];
/** Of a virtualenv, a JDK, Go, conda, a Rust toolchain and Codex: each needs all of its folder. */
const TOOLCHAIN_MARKS = ["pyvenv.cfg", "jmods", "pkg/tool", "conda-meta", "lib/rustlib", "codex-package.json"];
const PREFIX_PARTS = ["lib", "lib64", "libexec", "include", "share"];

export const entriesOnPath = (path = ""): string[] => path.split(":").filter((entry) => isAbsolute(entry));

/** Opens what the programs on PATH, and `programs`, need in order to run. Returns links for the sandbox's home. */
export function findToolchains(host: Host, openings: Openings, programs: readonly string[]): Map<string, string> {
  const homeLinks = new Map<string, string>();
  const done = new Set<Manager | string>();
  const isFirst = (thing: Manager | string) => !done.has(thing) && done.add(thing);
  const has = (folder: string, names: string[]) => names.some((name) => existsSync(`${folder}/${name}`));
  let managers: { manager: Manager; folder: string; real: string }[] | undefined;

  function installedManagers() {
    managers ??= MANAGERS.flatMap((manager) => {
      const place = (manager.variable && host.env[manager.variable]) || manager.folder;
      const folder = isAbsolute(place) ? place : `${host.home}/${place}`;
      return existsSync(folder) ? [{ manager, folder, real: resolveLinks(folder).path }] : [];
    }).filter(({ real }) => !openings.isTooWide(real));
    return managers;
  }

  function openManager({ manager, folder }: { manager: Manager; folder: string }): void {
    if (!isFirst(manager)) return;
    for (const part of manager.parts ?? [""]) {
      const own = (manager.tokens ?? []).filter((path) => isWithin(path, part));
      const tokens = [...TOKEN_FILES, ...own.map((path) => path.slice(part ? part.length + 1 : 0))];
      const real = openings.open(resolve(folder, part), REASON, tokens);
      if (real && manager.isLinked) homeLinks.set(manager.folder, real);
    }
    for (const other of installedManagers()) if (manager.needs?.includes(other.manager.folder)) openManager(other);
  }

  function openIfManaged(real: string): boolean {
    const holder = installedManagers().find((installed) => isWithin(real, installed.real));
    if (holder) openManager(holder);
    return holder !== undefined;
  }

  /** Opens the libraries that are installed beside a `bin` folder. */
  function openPrefix(prefix: string): void {
    if (!isFirst(prefix)) return;
    if (prefix === `${host.realHome}/.local`) {
      const real = openings.open(`${prefix}/lib`, REASON);
      if (real) homeLinks.set(".local/lib", real);
    } else if (dirname(prefix) === "/opt") openings.open(prefix, REASON, TOKEN_FILES);
    else if (has(prefix, PROJECT_MARKS) || openings.isTooWide(prefix)) return;
    else if (has(prefix, TOOLCHAIN_MARKS)) {
      openings.open(prefix, REASON, TOKEN_FILES);
      openInterpreter(prefix);
    } else if (has(prefix, ["lib", "libexec"])) {
      for (const part of PREFIX_PARTS) openings.open(`${prefix}/${part}`, REASON);
    }
  }

  function openInterpreter(venv: string): void {
    const settings = unless([...MISSING, ...DENIED], () => readFileSync(`${venv}/pyvenv.cfg`, "utf8"));
    const folder = settings && /^home *= *(\/.*)/m.exec(settings)?.[1];
    if (folder) openProgram(`${folder}/python3`);
  }

  function openProgram(path: string): void {
    const real = openings.follow(path);
    if (real === undefined || openings.isOpen(real) || !isProgram(real) || openIfManaged(real)) return;
    const packages = /^.*?\/node_modules(?=\/)/.exec(real)?.[0];
    if (packages && !has(dirname(packages), [".git"])) openings.open(packages, REASON);
    else if (basename(dirname(real)) === "bin") openPrefix(dirname(dirname(real)));
    openings.open(real, REASON);
  }

  function openPathEntry(entry: string): void {
    const real = openings.follow(entry);
    if (real === undefined || !isFirst(real) || openings.isOpen(real)) return;
    if (openIfManaged(real) && openings.isOpen(real)) return;
    const entries = entriesOf(real);
    const isBin = /^(\.?s?bin|shims)$/.test(basename(real));
    // People keep other files beside their programs, and then only the programs are opened.
    const isPlain = isBin && entries.every((found) => found.isSymbolicLink() || isProgram(`${real}/${found.name}`));
    const isWhole = isPlain && openings.open(real, REASON) !== undefined;
    if (isBin) openPrefix(dirname(real));
    for (const found of entries) {
      if (found.isSymbolicLink() || (found.isFile() && !isWhole)) openProgram(`${real}/${found.name}`);
    }
  }

  for (const entry of entriesOnPath(host.env.PATH)) openPathEntry(entry);
  // A link in a system folder may lead into the home, and those folders are too large to search.
  for (const program of programs) {
    const found = program.includes("/") ? program : findProgram(program, host.env.PATH);
    if (found && isAbsolute(found)) openProgram(found);
  }
  return homeLinks;
}
