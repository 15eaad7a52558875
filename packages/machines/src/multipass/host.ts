import { t } from "@paddock/cli";
import { findProgram } from "@paddock/sys";
import type { Finding } from "../driver.ts";
import { failureOf } from "../programs.ts";
import { multipass } from "./client.ts";

export async function checkHost(): Promise<Finding[]> {
  if (!findProgram("multipass")) {
    const cure = t`install it (on Linux, \`sudo snap install multipass\`), or use the qemu driver`;
    return [{ problem: t`${"multipass"} is not installed`, cure, packages: { brew: ["multipass"] } }];
  }
  if (!findProgram("ssh")) {
    const packages = { apt: ["openssh-client"], pacman: ["openssh"], dnf: ["openssh-clients"] };
    return [{ problem: t`${"ssh"} is not installed`, cure: t`run \`vmctl prepare\``, packages }];
  }
  const result = await multipass(["list", "--format=json"], { mayFail: true, timeout: 60_000 });
  if (result.status === 0) return [];
  const cure = t`restart its service (on Linux, \`sudo snap restart multipass\`) until \`multipass list\` works`;
  return [{ problem: failureOf("multipass", result).message, cure }];
}
