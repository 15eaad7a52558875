import { Failure, t } from "@paddock/cli";
import { suggestion } from "@paddock/config";
import type { Bundle } from "./bundle-file.ts";
import type { InstallEntry, PinnedTool } from "./target.ts";
import { splitWord } from "./words.ts";

export interface Step {
  bundle: Bundle;
  /** The last is the default. The empty one leaves the choice to the bundle. */
  versions: string[];
}

export interface Plan {
  /** As apt takes them. */
  packages: string[];
  /** Each comes after those that it needs. */
  steps: Step[];
  tools: PinnedTool[];
}

export const DOWNLOADER = ["apt:curl", "apt:ca-certificates"];

const PACKINGS = [
  { packing: "tar", ending: /\.(tar\.xz|txz)$/, needs: ["apt:xz-utils"] },
  { packing: "tar", ending: /\.(tar\.bz2|tbz2?)$/, needs: ["apt:bzip2"] },
  { packing: "tar", ending: /\.tar\.zst$/, needs: ["apt:zstd"] },
  { packing: "tar", ending: /\.(tar|tar\.gz|tgz)$/, needs: [] },
  { packing: "zip", ending: /\.zip$/, needs: ["apt:unzip"] },
  { packing: "gz", ending: /\.gz$/, needs: [] },
];

export const packingOf = ({ url }: PinnedTool): { packing: string; needs: string[] } =>
  PACKINGS.find(({ ending }) => ending.test(new URL(url).pathname.toLowerCase())) ?? { packing: "none", needs: [] };

/** Puts entries and all that they need in order. */
export function planInstall(entries: readonly InstallEntry[], catalogue: ReadonlyMap<string, () => Bundle>): Plan {
  const packages = new Map<string, string>();
  const steps = new Map<string, Step>();

  function addPackage(wanted: string): void {
    const [name = ""] = wanted.split("=");
    const earlier = packages.get(name) ?? name;
    if (earlier === name) packages.set(name, wanted);
    else if (wanted !== name && wanted !== earlier)
      throw new Failure(name, t`both ${earlier} and ${wanted} are wanted`);
  }

  function add(word: string, neededBy: string[]): void {
    if (word.startsWith("apt:")) addPackage(splitWord(word)[1]);
    else addBundle(word, neededBy);
  }

  function addBundle(word: string, neededBy: string[]): void {
    const [name, version] = splitWord(word);
    const subject = [...neededBy, word].join(" > ");
    if (neededBy.includes(name)) throw new Failure(subject, t`these bundles need each other`);
    const step = steps.get(name) ?? { bundle: read(name, subject), versions: [] };
    if (version && !step.bundle.takesVersion) throw new Failure(subject, t`the bundle ${name} takes no version`);
    if (!steps.has(name)) for (const need of step.bundle.needs) add(need, [...neededBy, name]);
    steps.set(name, step);
    // The config chooses the default, and a need that names no version is met by any.
    if (neededBy.length === 0) step.versions = [...step.versions.filter((other) => other !== version), version];
    else if (version && !step.versions.includes(version)) step.versions.unshift(version);
  }

  function read(name: string, subject: string): Bundle {
    const bundle = catalogue.get(name)?.();
    if (bundle) return bundle;
    const problem = t`no bundle has this name (a package of the system is written apt:${name})`;
    throw new Failure(subject, problem, suggestion(name, [...catalogue.keys()].sort()));
  }

  const tools = entries.filter((entry) => typeof entry !== "string");
  const twice = tools.find(({ name }, at) => tools.findIndex((other) => other.name === name) !== at);
  if (twice) throw new Failure(twice.name, t`two pinned tools have this name`);
  const toolNeeds = tools.flatMap((tool) => [...DOWNLOADER, ...packingOf(tool).needs]);
  for (const entry of [...entries, ...toolNeeds]) if (typeof entry === "string") add(entry, []);
  return {
    packages: [...packages.values()],
    steps: [...steps.values()].map(({ bundle, versions }) => ({ bundle, versions: versions.length ? versions : [""] })),
    tools,
  };
}
