import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { lacks } from "../fixtures/needs.ts";
import { forEachTierAndUser } from "./each-user.ts";

const FLAGS = `--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --user-data-dir=profile --window-size=400,300`.split(/\s+/);

// A dev server and its browser, as a project's own tests would start them. No name resolves, so nothing else is reached.
const VISIT = `const page = "<body><script>document.body.append('answer ' + 6 * 7)</script>";
const server = require("http").createServer((_, response) => response.setHeader("content-type", "text/html").end(page));
server.listen(0, "127.0.0.1", () => {
  const args = [...process.argv.slice(2), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const url = "http://127.0.0.1:" + server.address().port;
  require("child_process").spawn("chromium", [...args, url], { stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
});`;

forEachTierAndUser(lacks("chromium"), (test, { tier, asRoot }) => {
  test("headless Chromium runs a page from a server inside, and takes its picture", async ({ project, work }) => {
    project.write({ "visit.cjs": VISIT, ".gitignore": "profile/\n" });
    // Confined or not, Chromium's own sandbox needs user namespaces and an ordinary user.
    const flags = [...FLAGS, ...(asRoot || tier.name === "supervisor" ? ["--no-sandbox"] : [])];
    const { stdout } = await work.run(`node visit.cjs ${flags.join(" ")} --dump-dom --screenshot=page.png`);
    expect(stdout).toContain("answer 42");
    const picture = fs.readFileSync(join(work.fork.path, "page.png"));
    expect([picture.toString("latin1", 1, 4), picture.readUInt32BE(16)]).toEqual(["PNG", 400]);
  });
});
