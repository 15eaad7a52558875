import { readdirSync } from "node:fs";
import type { Share } from "@paddock/machines";
import { MISSING, unless } from "@paddock/sys";
import type { Handle } from "../machine.ts";
import { askGuest } from "./guest-look.ts";

/** Whether the host has something in a share's folder, and the running guest sees nothing of it. */
export async function looksEmpty(machine: Handle, share: Share): Promise<boolean> {
  const isShared = (name: string) =>
    name !== "" && !share.guestLocal.some((local) => `${local}/`.startsWith(`${name}/`));
  const onHost = () => unless(MISSING, () => readdirSync(share.source))?.some(isShared);
  if (!onHost()) return false;
  const script = `ls -A -- "$1" | head -n ${share.guestLocal.length + 1}`;
  const command = ["sh", "-c", script, "sh", share.target];
  const { stdout } = await askGuest(machine, command);
  return !stdout.split("\n").some(isShared);
}
