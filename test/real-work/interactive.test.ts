import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { modeOf } from "../fixtures/files.ts";
import { lacks } from "../fixtures/needs.ts";
import { forEachTierAndUser } from "./each-user.ts";

const SEE = 'see() { until tmux capture-pane -p | grep -- "$1" > /dev/null; do sleep 0.05; done; }';

forEachTierAndUser(lacks("tmux", "vim"), (test) => {
  test("vim, in a shell in tmux, edits a file, is suspended, and saves it", async ({ project, work }) => {
    fs.chmodSync(join(project.path, "src/main.js"), 0o750);
    await work.run(`${SEE}
      tmux -f /dev/null new-session -d 'PS1=ready: bash --norc'; see ready:
      tmux send-keys 'vim -u NONE -N src/main.js' Enter; see three
      tmux send-keys ':%!sort' Enter ofour Escape; see four
      tmux send-keys C-z; see Stopped
      tmux send-keys 'fg; echo status $?' Enter; see four
      tmux send-keys :wq Enter; see 'status 0'`);
    expect(work.fork.read("src/main.js")).toBe("one\nfour\nthree\ntwo\n");
    expect(modeOf(join(work.fork.path, "src/main.js"))).toBe(0o750);
    expect(fs.readdirSync(join(work.fork.path, "src"))).toEqual(["main.js"]);
  });
});
