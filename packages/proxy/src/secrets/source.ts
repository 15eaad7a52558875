import { Failure, t, toFailure } from "@paddock/cli";
import { isMac } from "@paddock/sys";
import type { Variables } from "../options.ts";
import type { SecretDefinition } from "./binding.ts";

const LIMIT_SECONDS = 5;
const MAX_BYTES = 64 * 1024;

export function keyringCommand({ service, account }: NonNullable<SecretDefinition["keyring"]>, mac = isMac): string[] {
  return mac
    ? ["/usr/bin/security", "find-generic-password", "-s", service, ...(account ? ["-a", account] : []), "-w"]
    : ["secret-tool", "lookup", "--", "service", service, ...(account ? ["account", account] : [])];
}

/** What a command prints. Neither that nor its errors are ever shown, since either may hold the value. */
export function outputOf(name: string, [program = "", ...args]: string[], env: Variables): Promise<string> {
  const { spawn }: typeof import("node:child_process") = require("node:child_process");
  return new Promise((resolve, reject) => {
    // The current folder may be one that a sandbox wrote, with settings for the program or a program of its name.
    const child = spawn(program.replace(/^~(?=\/)/, env.HOME ?? "~"), args, {
      cwd: "/",
      env,
      stdio: ["ignore", "pipe", "ignore"],
      detached: true,
    });
    const chunks: Buffer[] = [];
    let size = 0;
    function fail(problem: string, nextStep?: string): void {
      clearTimeout(timer);
      child.stdout.destroy();
      reject(new Failure(name, problem, nextStep));
    }
    function stop(problem: string, nextStep?: string): void {
      try {
        if (child.pid) process.kill(-child.pid, "SIGKILL");
      } catch {
        // It has ended by itself meanwhile.
      }
      fail(problem, nextStep);
    }
    const timer = setTimeout(
      () =>
        stop(t`${program} gave no answer in ${LIMIT_SECONDS} seconds`, t`if it asks for a password, unlock it first`),
      LIMIT_SECONDS * 1000,
    );
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) stop(t`${program} printed more than ${MAX_BYTES} bytes`);
    });
    child.on("error", (error) => fail(t`cannot run ${program}: ${toFailure(error).problem}`));
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      if (code === 0) resolve(Buffer.concat(chunks).toString());
      else fail(t`${program} ended with ${code ?? signal ?? ""} and gave no value`, t`run it by itself to see why`);
    });
  });
}
