import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { GuestCommand, Invocation } from "../driver.ts";

/** A way to the helper in a guest. It is over when `input` closes. */
export interface Line {
  input: Readable;
  output: Writable;
  /** Ends it, and returns what its carrier last complained of. */
  end(): string;
}

/** Starts the helper. With a port it ends at once, and without one its streams are the line. */
export function helperCommand(...port: string[]): GuestCommand {
  const script = readFileSync(join(__dirname, "guest-helper.py"), "utf8");
  const command = ["python3", "-ISc", 'import os; exec(os.environ.pop("VMCTL_HELPER"))', ...port];
  return { command, env: { VMCTL_HELPER: script }, cwd: "/", asRoot: true };
}

/** The line for any driver: the streams of the helper's command. */
export function lineThrough({ argv: [program = "", ...args], env }: Invocation): Line {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  let complaints = "";
  child.stderr.on("data", (chunk) => (complaints = `${complaints}${chunk}`.slice(-1000)));
  // A kept ssh connection holds the streams of a client that has ended.
  for (const event of ["error", "exit"]) child.on(event, () => setTimeout(() => child.stdout.destroy(), 20));
  return {
    input: child.stdout,
    output: child.stdin,
    end() {
      child.kill();
      child.stdin.destroy();
      return complaints.trim().split("\n").at(-1) ?? "";
    },
  };
}
