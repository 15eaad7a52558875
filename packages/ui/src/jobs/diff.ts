import { isUtf8 } from "node:buffer";
import { formatSize } from "@paddock/cli";
import { changeAt } from "@paddock/forks";
import { octalMode, patchChunks } from "@paddock/patch";
import { openSource, readSnapshot } from "@paddock/store";
import { type BytePath, type Folder, isFile, isLink } from "@paddock/sys";
import { bytesVersion, type Change, liveVersion, type Version, wholeBytes } from "@paddock/tree";
import type { FileDiff } from "../api.ts";
import { flag, job, text } from "../job.ts";
import { stampOfChange, withFork } from "./changes.ts";
import { placeOf } from "./projects.ts";

const [LONGEST_DIFF, LARGEST_COPY] = [8 * 2 ** 20, 32 * 2 ** 20];
const EVERY_LINE = 1e8;

function versionIn(folder: Folder | undefined, path: BytePath): Version | undefined {
  const stat = folder?.stat(path);
  return folder && stat && (isFile(stat) || isLink(stat)) ? liveVersion(folder, path, stat) : undefined;
}

/** Read once, so that the stamp is that of the very bytes which are shown. A larger file is not shown. */
const copyOf = (version: Version | undefined): Version | undefined =>
  version && version.size <= LARGEST_COPY ? bytesVersion(version.mode, wholeBytes(version)) : version;

function lineAsText(line: string): string {
  const bytes = Buffer.from(line, "latin1");
  return isUtf8(bytes)
    ? bytes.toString()
    : line.replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
}

function modeNote({ before, after }: Change): string | undefined {
  const [was, now] = [before, after].map((version) => version && octalMode(version));
  const kinds: Record<string, string> = { 100644: "a plain file", 100755: "an executable file", 120000: "a link" };
  if (was && now && was !== now) return `It was ${kinds[was]}, and is now ${kinds[now]}.`;
  if ((now ?? was) === "120000") return "This is a link, and the text is where it leads.";
  return !was && now === "100755" ? "It is executable." : undefined;
}

function diffOf(found: Change, isWholeFile: boolean): FileDiff {
  const change = { ...found, before: copyOf(found.before), after: copyOf(found.after) };
  // With one mode on both sides, a file that became a link is one diff rather than two.
  const [before, after] = [change.before, change.after].map(
    (version) => version && { mode: 0o100644, size: version.size, chunks: () => version.chunks() },
  );
  const options = { forReader: true, context: isWholeFile ? EVERY_LINE : 3 };
  const patch = Buffer.concat([...patchChunks([{ path: "file", before, after }], options)]).toString("latin1");
  const start = patch.indexOf("\n@@") + 1;
  const lines = start > 0 ? patch.slice(start, start + LONGEST_DIFF).split("\n") : [];
  const sizes = [before, after].map((version) => (version ? formatSize(version.size) : "nothing"));
  const notes = [
    modeNote(change),
    start === 0 && patch.includes("\nBinary files") && `Binary, or too large to show: from ${sizes.join(" to ")}.`,
    !before !== !after && (before ?? after)?.size === 0 && "The file is empty.",
    patch.length > start + LONGEST_DIFF && `Only the first ${formatSize(LONGEST_DIFF)} are shown; fsdiff shows all.`,
  ];
  return {
    stamp: stampOfChange(change),
    hunks: lines.map(lineAsText).join("\n"),
    notes: notes.filter((note) => typeof note === "string"),
  };
}

export const diffJobs = [
  job(
    "diff",
    { comparison: text, key: text, proof: text, isWholeFile: flag },
    ({ comparison, key: path, proof, isWholeFile }, { tickets }) => {
      const of = tickets.read("comparison", comparison);
      tickets.check(comparison, path, proof);
      if ("fork" in of) return withFork(of.fork, (fork) => diffOf(changeAt(fork, path, of), isWholeFile));
      const place = placeOf(of.project);
      return readSnapshot(place, of.to, (to) => {
        const against = (from: Folder | undefined) =>
          diffOf({ path, before: versionIn(from, path), after: versionIn(to, path) }, isWholeFile);
        if (of.from !== null) return readSnapshot(place, of.from, against);
        return openSource(place)?.use(against) ?? against(undefined);
      });
    },
  ),
];
