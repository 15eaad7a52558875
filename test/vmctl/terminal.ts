import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";

/** Runs a shell line on a terminal of its own. Its last words there are `status N`. */
export async function onTerminal(world, line: string, env = {}) {
  const socket = join(world.path, `tmux-${world.beforeRemoval.length}`);
  const tmux = (...args) => world.home.run("tmux", "-S", socket, ...args, { env });
  world.beforeRemoval.push(() => spawnSync("tmux", ["-S", socket, "kill-server"]));
  await tmux("new-session", "-d", "-x", "160", "-y", "120", `${line}; echo "status $?"; exec sleep 600`);
  const screen = async (): Promise<string> => (await tmux("capture-pane", "-p")).stdout;
  const shows = (text: string) => expect.poll(screen, { timeout: 60_000, interval: 100 }).toContain(text);
  return {
    screen,
    shows,
    /** Waits until `question` is the open one, then types the keys, which are named as tmux names them. */
    async answer(question: string, ...keys: string[]) {
      await shows(`◆  ${question}`);
      await tmux("send-keys", ...keys);
    },
  };
}
