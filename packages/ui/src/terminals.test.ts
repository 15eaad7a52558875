import { expect, test } from "vitest";
import { terminalCommands } from "./terminals.ts";

test("macOS opens the script in Terminal, whatever its path", () => {
  expect(terminalCommands({ platform: "darwin", env: {} }, "/a b/x.command")).toEqual([
    ["/usr/bin/open", "-a", "Terminal", "/a b/x.command"],
  ]);
});

test("WSL2 asks Windows for a terminal, but never with a word that Windows would split", () => {
  const commands = (name: string, script: string) =>
    terminalCommands({ platform: "linux", env: { WSL_DISTRO_NAME: name, SHELL: "/bin/zsh" } }, script);
  expect(commands("Ubuntu-24.04", "/x").map((words) => words.join(" "))).toEqual([
    "wt.exe wsl.exe -d Ubuntu-24.04 -e /bin/zsh -l -i -c /x",
    "cmd.exe /c start wsl.exe -d Ubuntu-24.04 -e /bin/zsh -l -i -c /x",
  ]);
  expect([...commands("a&b", "/x"), ...commands("Ubuntu", "/a;b")]).toEqual([]);
});

test("Linux tries the user's terminal first, and none without a display", () => {
  const commands = (env) => terminalCommands({ platform: "linux", env }, "/x");
  expect(commands({ DISPLAY: ":0", TERMINAL: "gnome-terminal" })[0]).toEqual(["gnome-terminal", "--", "/x"]);
  expect(commands({ TERMINAL: "xterm" })).toEqual([]);
});
