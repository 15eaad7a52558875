import { Failure, print } from "@paddock/cli";

// Without `less`, the text goes straight through.
const DEFAULT_PAGER = "command -v less >/dev/null && exec less || exec cat";
const NOT_RUN = [126, 127];

/** Writes text to the terminal, through the user's pager if `usePager`. Stops early if the user leaves it. */
export async function page(texts: Iterable<string>, usePager: boolean): Promise<void> {
  const pager = process.env.PAGER?.trim() ?? DEFAULT_PAGER;
  if (!usePager || pager === "" || pager === "cat" || process.env.TERM === "dumb") {
    for (const text of texts) print(text);
    return;
  }
  const { spawn }: typeof import("node:child_process") = require("node:child_process");
  // PAGER is a shell command by custom. It starts at the root, since a relative entry in PATH could lead into a fork.
  const child = spawn("/bin/sh", ["-c", pager], {
    cwd: "/",
    stdio: ["pipe", "inherit", "inherit"],
    env: { ...process.env, LESS: `-R ${process.env.LESS ?? "-FX"}` },
  });
  const ended = new Promise<number | null>((resolve, reject) => child.on("exit", resolve).on("error", reject));
  // Ctrl-C is the pager's to answer. Leaving before it would hand the shell a terminal that is still in use.
  process.on("SIGINT", () => {});
  child.stdin.on("error", () => {});
  try {
    for (const text of texts) if (await new Promise((resolve) => child.stdin.write(text, resolve))) break;
  } finally {
    child.stdin.end();
    await ended;
  }
  if (NOT_RUN.includes((await ended) ?? 0))
    throw new Failure(pager, "the pager did not run", "set PAGER, or use --no-pager");
}
