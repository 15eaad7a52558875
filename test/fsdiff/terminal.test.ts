import { describe, expect } from "vitest";
import { lacks } from "../fixtures/needs.ts";
import { test } from "../fixtures/world.ts";
import { numbered } from "./round-trip.ts";

/** What a command writes to a terminal, with the terminal's own line ends undone. */
async function onTerminal(place, command: string, env = {}): Promise<string> {
  const args =
    process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", command] : ["-qec", command, "/dev/null"];
  const options = { env: { TERM: "xterm", PAGER: "cat", ...env }, stripFinalNewline: false };
  return (await place.run("script", ...args, options)).stdout.replaceAll("\r\n", "\n");
}

const CONTROLS = "\x1b]0;title\x07\x1b[2J\r\b\x9b\u202e";

describe.skipIf(lacks("script"))("on a terminal", () => {
  test("a patch has colours, unless NO_COLOR is set, and only names a binary change", async ({ project, fork }) => {
    fork.write({ "src/main.js": "one\n++ two\nthree\n", data: "\0" });
    const shown = await onTerminal(project, "fsdiff");
    expect(shown).toContain("\x1b[1m+++ b/src/main.js\x1b[m\n\x1b[36m@@ -1,3 +1,3 @@\x1b[m\n one\n");
    expect(shown).toContain("\x1b[31m-two\x1b[m\n\x1b[32m+++ two\x1b[m\n");
    expect(shown).toContain("Binary files /dev/null and b/data differ");
    expect(await onTerminal(project, "fsdiff", { NO_COLOR: "1" })).toBe(shown.replace(/\x1b\[\d*m/g, ""));
  });

  test("no control character of a file, a name or a message gets through", async ({ project, fork }) => {
    const long = `${"é".repeat(100_000)}${CONTROLS}`;
    fork.write({ [`name${CONTROLS}`]: `text${CONTROLS}\n${long}\n`, raw: Buffer.of(0x9b, 0x41) });
    await fork.commit(`Subject${CONTROLS}\n\nBody${CONTROLS}`);
    fork.write({ [`ignored${CONTROLS}.log`]: "work" });
    for (const form of ["", "--stat", "--name-status", "--json", "--commits"]) {
      const shown = await onTerminal(project, `fsdiff ${form}`, { NO_COLOR: "1" });
      expect(shown).toContain("title");
      expect(shown.replace(/[\t\n]/g, ""), form).not.toMatch(/[\p{Cc}\u202e]/u);
      if (form === "") expect(shown).toContain(`\n+${"é".repeat(100_000)}\\x1b]0;title`);
    }
  });

  test("the pager gets the patch, may leave early, and can be turned off", async ({ project, fork }) => {
    fork.write({ large: numbered(100_000) });
    const env = { PAGER: "head -n 1 | tr a-z A-Z", NO_COLOR: "1" };
    expect(await onTerminal(project, "fsdiff", env)).toBe("DIFF --GIT A/LARGE B/LARGE\n");
    expect(await onTerminal(project, "fsdiff --no-pager", env)).toContain("+line 100000\n");
    await expect(onTerminal(project, "fsdiff", { PAGER: "no-such-pager" })).rejects.toThrow("the pager did not run");
  });
});
