import { openSync } from "node:fs";
import { basename } from "node:path";
import { closeFd, procLink, procNumbers, procText, sleep } from "@paddock/sys";

/** What becomes of standard output. A patch that is "kept" may be applied at any time, or never. */
export type Reader = { kind: "applies"; pid: number } | { kind: "looks" | "kept" };

const VIEWERS = /^(less|more|most|wc|diffstat|delta|bat|lsdiff)$/;
const ONLY_REPORTS = /^--(check|stat|numstat|summary)$/;
const LONGEST_WAIT_MS = 60_000;

const targetOf = (pid: number | "self", fd: number) => procLink(`${pid}/fd/${fd}`);

/** Linux shows which process reads a pipe. Elsewhere, every patch counts as kept. */
export function findReader(): Reader {
  const pipe = targetOf("self", 1);
  if (!pipe.startsWith("pipe:")) return { kind: pipe === "/dev/null" ? "looks" : "kept" };
  const pid = procNumbers("").findLast((other) => targetOf(other, 0) === pipe);
  if (pid === undefined) return { kind: "kept" };
  const [program = "", ...args] = procText(`${pid}/cmdline`).split("\0");
  if (basename(program) === "git" && args.some((word) => word === "apply" || word === "am")) {
    const onlyReports = args.some((word) => ONLY_REPORTS.test(word)) && !args.includes("--apply");
    return onlyReports ? { kind: "looks" } : { kind: "applies", pid };
  }
  const isLast = !/^(pipe|socket):/.test(targetOf(pid, 1));
  const isViewer = VIEWERS.test(basename(program)) && (isLast || basename(program) === "wc");
  return { kind: isViewer ? "looks" : "kept" };
}

/**
 * Ends the output and waits for git, as the shell does anyway. What the source holds right then shows for certain
 * whether the patch arrived; after the user has edited it, that could only be guessed. False if git goes on for long.
 */
export function outlive(pid: number): boolean {
  closeFd(1);
  // It takes the free number. koffi flushes standard output at exit, and complains if there is none.
  openSync("/dev/null", "w");
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while (/\) [^ZX] [^)]*$/.test(procText(`${pid}/stat`))) {
    if (performance.now() > deadline) return false;
    sleep(1);
  }
  return true;
}
