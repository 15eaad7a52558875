import { readdirSync } from "node:fs";
import { join } from "node:path";
import { runInGuest, type Share } from "@paddock/machines";
import { MISSING, unless } from "@paddock/sys";
import type { Handle } from "../machine.ts";
import { impatient, PATIENCE_MS } from "./guest-look.ts";

/** Whether the host has something in a share's folder, and the running guest sees nothing of it. */
export async function looksEmpty({ vm, driver }: Handle, share: Share, subfolder = ""): Promise<boolean> {
  const isShared = (name: string) =>
    name !== "" && !share.guestLocal.some((local) => `${local}/`.startsWith(`${join(subfolder, name)}/`));
  const onHost = () => unless(MISSING, () => readdirSync(join(share.source, subfolder)))?.some(isShared);
  if (!onHost()) return false;
  const script = `ls -A -- "$1" | head -n ${share.guestLocal.length + 1}`;
  const command = ["sh", "-c", script, "sh", join(share.target, subfolder)];
  const { stdout } = await runInGuest(impatient(driver), vm.name, { command }, { timeout: PATIENCE_MS });
  return !stdout.split("\n").some(isShared);
}
