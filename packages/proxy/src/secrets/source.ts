import { runBounded, t } from "@paddock/cli";
import { isMac } from "@paddock/sys";
import type { Variables } from "../options.ts";
import type { SecretDefinition } from "./binding.ts";

export function keyringCommand({ service, account }: NonNullable<SecretDefinition["keyring"]>, mac = isMac): string[] {
  return mac
    ? ["/usr/bin/security", "find-generic-password", "-s", service, ...(account ? ["-a", account] : []), "-w"]
    : ["secret-tool", "lookup", "--", "service", service, ...(account ? ["account", account] : [])];
}

/** What a command prints. Neither that nor its errors are ever shown, since either may hold the value. */
export async function outputOf(name: string, [program = "", ...args]: string[], env: Variables): Promise<string> {
  const output = await runBounded([program.replace(/^~(?=\/)/, () => env.HOME ?? "~"), ...args], {
    subject: `${name}: ${program}`,
    seconds: 5,
    bytes: 64 * 1024,
    // The current folder may be one that a sandbox wrote, with settings for the program or a program of its name.
    cwd: "/",
    env,
    nextStep: t`run it by itself to see why; if it asks for a password, unlock it first`,
  });
  return output.toString();
}
