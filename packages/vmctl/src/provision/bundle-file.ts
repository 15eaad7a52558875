import { Failure, t } from "@paddock/cli";
import { cleanWord, faultOf } from "./words.ts";

/** A script, and what its opening comments declare. */
export interface Bundle {
  name: string;
  about: string;
  /** Words, as in an `install` list. */
  needs: string[];
  hosts: string[];
  /** A shell command that succeeds, with no network, where the bundle works. */
  check: string | undefined;
  takesVersion: boolean;
  asRoot: boolean;
  fitsContainers: boolean;
  /** Empty where the bundle only names its needs. */
  script: string;
  isOwn: boolean;
}

const KEYS = ["about", "needs", "hosts", "check", "version", "user", "containers"];
const YES_OR_NO = { yes: true, true: true, no: false, false: false };

/** Reads a bundle's file. `path` is for messages. */
export function parseBundle(name: string, contents: string, path: string, isOwn: boolean): Bundle {
  if (contents.includes("\0")) throw new Failure(path, t`is not text in UTF-8`, t`save it as UTF-8`);
  const lines = contents.replace(/^\ufeff/, "").split(/\r\n?|\n/);
  const firstCode = lines.findIndex((line) => !/^\s*(#|$)/.test(line));
  const declared = lines.slice(0, firstCode < 0 ? undefined : firstCode).flatMap((line, at) => {
    const [, key = "", value = ""] = /^\s*#\s*(\w+)\s*:(.*)$/.exec(line) ?? [];
    return KEYS.includes(key.toLowerCase())
      ? { key: key.toLowerCase(), value: value.trim(), at: `${path}:${at + 1}` }
      : [];
  });
  const all = (key: string) => declared.filter((line) => line.key === key);
  const words = (text: string) => text.split(/[\s,]+/).filter(Boolean);

  function chosen(key: string, choices: Record<string, boolean>, fallback: boolean): boolean {
    const line = all(key).at(-1);
    if (!line) return fallback;
    const choice = Object.entries(choices).find(([word]) => word === line.value.toLowerCase());
    if (choice) return choice[1];
    throw new Failure(line.at, t`${key} must be one of: ${Object.keys(choices).join(", ")}`);
  }

  const needs = all("needs").flatMap(({ value, at }) =>
    words(value.replace(/\s+/g, " ").replace(/ ?: ?/g, ":")).map((typed) => {
      const [problem, nextStep] = faultOf(cleanWord(typed))?.split("\n") ?? [];
      if (problem) throw new Failure(`${at}: ${typed}`, problem, nextStep);
      return cleanWord(typed);
    }),
  );
  return {
    name,
    about: all("about").at(-1)?.value ?? "",
    needs,
    hosts: all("hosts").flatMap(({ value }) => words(value.toLowerCase())),
    check: all("check").at(-1)?.value || undefined,
    takesVersion: chosen("version", YES_OR_NO, false),
    asRoot: chosen("user", { ubuntu: false, root: true }, false),
    fitsContainers: chosen("containers", YES_OR_NO, true),
    script: firstCode < 0 ? "" : lines.join("\n"),
    isOwn,
  };
}
