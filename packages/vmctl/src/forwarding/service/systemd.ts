import { rmSync } from "node:fs";
import { runProgram, writePrivately } from "@paddock/machines";
import { findProgram, userPath } from "@paddock/sys";
import type { Job, Manager } from "./job.ts";

const quoted = (text: string): string =>
  `"${text
    .replace(/["\\]/g, "\\$&")
    .replace(/[\0-\x1f\x7f]/g, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`)
    .replaceAll("%", "%%")}"`;

/** The job's units, by file name. The first is the one to start. */
export function unitsOf({ name, argv, env, isDaily }: Job): Record<string, string> {
  // systemd refuses a program whose own path has a quote or a backslash in it.
  const words = ["/bin/sh", "-c", 'exec "$0" "$@"', ...argv];
  const run = [
    `ExecStart=${words.map((word) => quoted(word.split("$").join("$$"))).join(" ")}`,
    ...Object.entries(env).map(([variable, value]) => `Environment=${quoted(`${variable}=${value}`)}`),
    `SyslogIdentifier=${name}`,
    // It may have started a process that a machine needs, and its own ssh clients end by themselves.
    "KillMode=process",
  ];
  const unit = (description: string, ...lines: string[]) =>
    ["[Unit]", `Description=${description}`, ...lines, ""].join("\n");
  if (!isDaily) {
    const service = ["[Service]", ...run, "Restart=on-failure", "RestartSec=5"];
    return { [`${name}.service`]: unit("vmctl's port forwarding", ...service, "[Install]", "WantedBy=default.target") };
  }
  const timer = ["[Timer]", "OnCalendar=daily", "Persistent=true", "RandomizedDelaySec=1h"];
  return {
    [`${name}.timer`]: unit("vmctl's daily pruning", ...timer, "[Install]", "WantedBy=timers.target"),
    [`${name}.service`]: unit("vmctl's pruning", "[Service]", "Type=oneshot", "Nice=10", ...run),
  };
}

const unitPath = (file: string): string => userPath("CONFIG", "systemd", "user", file);
const mainUnit = ({ name, isDaily }: Job): string => `${name}.${isDaily ? "timer" : "service"}`;

const systemctl = (args: string[], mayFail = false) =>
  runProgram(["systemctl", "--user", ...args], { mayFail, timeout: 120_000 });

export const systemd: Manager = {
  name: "systemd",
  isThere: async () =>
    findProgram("systemctl") !== undefined && (await systemctl(["show", "--property=Version"], true)).status === 0,
  pathOf: (job) => unitPath(mainUnit(job)),
  async install(job) {
    const units = unitsOf(job);
    for (const [file, text] of Object.entries(units)) writePrivately(unitPath(file), text);
    // By path, since the manager's XDG_CONFIG_HOME need not be this shell's.
    await systemctl(["enable", "--force", ...Object.keys(units).map(unitPath)]);
    await systemctl(["restart", mainUnit(job)]);
  },
  async uninstall(job) {
    const files = Object.keys(unitsOf(job));
    for (const verb of ["stop", "disable"]) await systemctl([verb, ...files], true);
    for (const file of files) rmSync(unitPath(file), { force: true });
    await systemctl(["daemon-reload"], true);
  },
  start: async (job) => void (await systemctl(["start", mainUnit(job)])),
  stop: async (job) => void (await systemctl(["stop", mainUnit(job)], true)),
  async lastLines({ name }) {
    if (!findProgram("journalctl")) return [];
    const query = ["journalctl", "--user", "--quiet", "--no-pager", "--lines=10", `--identifier=${name}`];
    return (await runProgram(query, { mayFail: true, timeout: 10_000 })).stdout.split("\n").filter(Boolean);
  },
};
