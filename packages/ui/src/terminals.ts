// Terminals disagree on how to split a command, so each is given only the path of a script.

export interface Desktop {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
}

const LINUX_TERMINALS: Record<string, string[]> = {
  "xdg-terminal-exec": [],
  "x-terminal-emulator": ["-e"],
  "gnome-terminal": ["--"],
  ptyxis: ["--"],
  konsole: ["-e"],
  "xfce4-terminal": ["-x"],
  kitty: [],
  wezterm: ["start", "--"],
  foot: [],
  alacritty: ["-e"],
  ghostty: ["-e"],
  xterm: ["-e"],
};

/** One that means itself to every shell, to cmd.exe and to Windows Terminal. */
const isPlain = (word: string): boolean => /^[\w./@+-]+$/.test(word);

/** The commands that would run a script in a new terminal, the best first. */
export function terminalCommands({ platform, env }: Desktop, script: string): string[][] {
  if (platform === "darwin") return [["/usr/bin/open", "-a", "Terminal", script]];
  if (!isPlain(script)) return [];
  const { WSL_DISTRO_NAME: distribution, SHELL: shell = "/bin/sh", TERMINAL: chosen } = env;
  // Windows starts it with no variables of the user's, so the user's shell has to set them.
  const inside = distribution ? ["wsl.exe", "-d", distribution, "-e", shell, "-l", "-i", "-c", script] : undefined;
  const windows = inside?.every(isPlain)
    ? [
        ["wt.exe", ...inside],
        ["cmd.exe", "/c", "start", ...inside],
      ]
    : [];
  const names =
    env.DISPLAY || env.WAYLAND_DISPLAY ? [...(chosen ? [chosen] : []), ...Object.keys(LINUX_TERMINALS)] : [];
  return [...windows, ...names.map((name) => [name, ...(LINUX_TERMINALS[name] ?? ["-e"]), script])];
}
