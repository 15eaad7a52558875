import { expect, onTestFinished } from "vitest";
import { onEachHost } from "./hosts.ts";

/** Preloaded into confine, this does what a bridge does: it starts programs while the command runs. */
const BRIDGE = `
const { exec } = require("node:child_process");
const { existsSync, writeFileSync } = require("node:fs");
const timer = setInterval(() => {
  if (!existsSync("started")) return;
  clearInterval(timer);
  exec("sleep 300 >/dev/null 2>&1 & echo $!; exit 7", (error, orphan) => writeFileSync("seen", error.code + " " + orphan));
}, 10).unref();
`;

onEachHost((test) => {
  test("confine's own children end as usual, and neither they nor their orphans belong to the run", async ({ box }) => {
    box.outside.write({ "bridge.cjs": BRIDGE });
    const script = `touch started; until [ -s seen ]; do sleep 0.02; done; read -r _ orphan < seen
      sleep 300 & kill "$orphan" || echo refused`;
    const env = { ...box.options.env, NODE_OPTIONS: `-r ${box.outside.path}/bridge.cjs` };
    const { stdout } = await box.confined(script, [], { env });
    const [code, orphan] = box.project.read("seen").split(" ").map(Number);
    onTestFinished(() => void process.kill(orphan));
    expect([code, stdout, process.kill(orphan, 0)]).toEqual([7, "refused", true]);
  });
});
