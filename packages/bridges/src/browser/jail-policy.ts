import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Policy, type Rule, systemRules } from "@paddock/sandbox";
import { isMac, isWithin, resolveLinks } from "@paddock/sys";
import { isolatingFlags } from "./chromium.ts";

/** All of /etc that a browser needs. The rest says who and where the user is, which a guest is not to learn. */
const SETTINGS = ["alternatives", "chromium.d", "crypto-policies", "fonts", "ld.so.cache", "localtime", "ssl/certs"];

/** Chromium takes DevTools on descriptors 3 and 4, and a sandbox passes on only the standard three. */
const ON_PIPES = 'exec "$@" 3<&0 4>&1 </dev/null >&2';

/** A browser that was unpacked somewhere needs the files beside it. */
function installationOf(program: string): string {
  const { path } = resolveLinks(program);
  return /^.*?\.app(?=\/)/.exec(path)?.[0] ?? (existsSync(join(dirname(path), "icudtl.dat")) ? dirname(path) : path);
}

/** Chromium with the system's programs to read, `home` to write, and one port of the host to reach. */
export function jailPolicy([program = "", ...args]: readonly string[], home: string, proxyPort: number): Policy {
  const system = systemRules();
  const opened = [program, installationOf(program), ...(isMac ? [] : SETTINGS.map((name) => `/etc/${name}`))]
    .map((path) => resolveLinks(path))
    .filter(({ exists }) => exists);
  const rules: Rule[] = [
    ...system.rules.filter(
      ({ path, access }) =>
        access === "hidden" || !["/etc", "/run"].some((top) => isWithin(path, top)) || path.includes("current-system"),
    ),
    ...opened.map(({ path }): Rule => ({ path, access: "read", reason: "the browser" })),
    { path: home, access: "write", reason: "the browser's profile" },
  ];
  const flags = [
    ...isolatingFlags(join(home, "profile"), `socks5://127.0.0.1:${proxyPort}`),
    // A window would need the display, through which one can type into any other. Its own sandbox cannot start in ours.
    ...["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--remote-debugging-pipe"],
  ];
  return {
    rules,
    links: [...system.links, ...opened.flatMap(({ links }) => links)],
    env: { HOME: home, PATH: "/usr/bin:/bin", LANG: "C.UTF-8" },
    cwd: home,
    command: ["/bin/sh", "-c", ON_PIPES, "sh", program, ...args, ...flags, "about:blank"],
    hostPorts: [proxyPort],
  };
}
