// A container writes its shares directly, so its changes look like the user's. But only a process can make any.
import { readdirSync, readFileSync } from "node:fs";
import { DENIED, MISSING, unless } from "@paddock/sys";
import { RUN_MARK } from "../guest-command.ts";
import { pause } from "../keeper/holder.ts";
import { allRecords } from "../records.ts";
import { livingProcess, statusFields } from "./machine.ts";

const UNSEEN = [...MISSING, ...DENIED, "ESRCH"];
const [PARENT, SESSION] = [1, 3];
/** The shell of a tunnel, which outlives its sshd by a moment. */
const TUNNEL = /vmctl-tunnel|^sshd/;

const textOf = (path: string): string => unless(UNSEEN, () => readFileSync(path, "latin1")) ?? "";

/** The command lines of what has lost its parent, and of the commands that have lost their vmctl or still have it. */
function straysOf(init: number): string[] {
  const session = statusFields(`/proc/${init}`)?.[SESSION];
  // The first process has one child of its own. No other can join its session.
  const orphans = (textOf(`/proc/${init}/task/${init}/children`).match(/\d+/g) ?? [])
    .map((pid) => `/proc/${pid}`)
    .filter((folder) => statusFields(folder)?.[SESSION] !== session);
  const inside = `/proc/${init}/root/proc`;
  const entered = (unless(UNSEEN, () => readdirSync(inside)) ?? [])
    .filter((pid) => Number(pid) > 1 && statusFields(`${inside}/${pid}`)?.[PARENT] === "0")
    .map((pid) => textOf(`${inside}/${pid}/cmdline`));
  return [
    ...orphans.map((folder) => textOf(`${folder}/cmdline`)),
    ...entered.filter((line) => line.includes(RUN_MARK)),
  ];
}

/** Whether a container that may write the folder has a process of the guest's. */
export async function hasStrayWriter(source: string): Promise<boolean> {
  const inits = allRecords()
    .filter(({ driver }) => driver === "podman")
    .filter(({ shares }) => shares.some((share) => share.source === source && !share.isReadOnly))
    .flatMap(({ name }) => livingProcess(name, "init") ?? []);
  for (let tries = 0; tries < 100; tries++) {
    const strays = inits.flatMap(straysOf);
    if (strays.length === 0) return false;
    if (strays.some((line) => line !== "" && !TUNNEL.test(line))) break;
    await pause(10);
  }
  return true;
}
