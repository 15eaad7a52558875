import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pause, runProgram, writePrivately } from "@paddock/machines";
import type { Job, Manager } from "./job.ts";
import { endOfLog, logOf, makeLogFolder } from "./log.ts";

type Value = string | number | boolean | Value[] | { [key: string]: Value };

const escaped = (text: string): string => text.replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`);

function toXml(value: Value): string {
  if (typeof value === "string") return `<string>${escaped(value)}</string>`;
  if (typeof value === "number") return `<integer>${value}</integer>`;
  if (typeof value === "boolean") return `<${value}/>`;
  if (Array.isArray(value)) return `<array>${value.map(toXml).join("")}</array>`;
  const entries = Object.entries(value).map(([key, inner]) => `<key>${escaped(key)}</key>${toXml(inner)}\n`);
  return `<dict>\n${entries.join("")}</dict>`;
}

const labelOf = ({ name }: Job): string => `paddock.${name}`;

export function plistOf(job: Job): string {
  const settings: Value = {
    Label: labelOf(job),
    ProgramArguments: job.argv,
    EnvironmentVariables: job.env,
    StandardOutPath: logOf(job),
    StandardErrorPath: logOf(job),
    ...(job.isDaily
      ? { StartCalendarInterval: { Hour: 12, Minute: 0 }, ProcessType: "Background" }
      : { RunAtLoad: true, KeepAlive: { SuccessfulExit: false } }),
  };
  return `<?xml version="1.0" encoding="UTF-8"?>\n<plist version="1.0">\n${toXml(settings)}\n</plist>\n`;
}

const domain = (): string => `gui/${process.getuid?.()}`;
const launchctl = (args: string[], mayFail = false) => runProgram(["launchctl", ...args], { mayFail, timeout: 60_000 });
const isLoaded = async (job: Job) => (await launchctl(["print", `${domain()}/${labelOf(job)}`], true)).status === 0;

export const launchd: Manager = {
  name: "launchd",
  isThere: async () => (await launchctl(["print", domain()], true)).status === 0,
  pathOf: (job) => join(homedir(), "Library/LaunchAgents", `${labelOf(job)}.plist`),
  async install(job) {
    await launchd.stop(job);
    writePrivately(launchd.pathOf(job), plistOf(job));
    await launchd.start(job);
  },
  async uninstall(job) {
    await launchd.stop(job);
    rmSync(launchd.pathOf(job), { force: true });
  },
  async start(job) {
    makeLogFolder();
    if (await isLoaded(job)) await launchctl(["kickstart", `${domain()}/${labelOf(job)}`]);
    else await launchctl(["bootstrap", domain(), launchd.pathOf(job)]);
  },
  async stop(job) {
    await launchctl(["bootout", `${domain()}/${labelOf(job)}`], true);
    // bootout returns before the job is gone, and until then it cannot be loaded again.
    for (let tries = 0; tries < 100 && (await isLoaded(job)); tries++) await pause(100);
  },
  lastLines: async (job) => endOfLog(job),
};
