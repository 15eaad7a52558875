import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Failure, t } from "@paddock/cli";
import { exitOf, logPath, startProgram } from "../programs.ts";

async function makeKey(use: string): Promise<{ path: string; line: string }> {
  const path = join(homedir(), ".ssh", `paddock-${use}`);
  const command = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", `paddock-${use}`, "-f", path];
  if (!existsSync(path) && (await exitOf(startProgram({}, command))) !== 0) {
    throw new Failure(path, t`ssh-keygen could not make it`, t`${logPath()} may say why`);
  }
  return { path, line: readFileSync(`${path}.pub`, "utf8").trim() };
}

/**
 * Makes one key for sandboxes to log in with and one to sign with, unless they exist. `settings` goes under
 * `bridges.ssh`; `login` and `signing` are the public keys, for the user to give to their forge.
 */
export async function makeSshKeys() {
  mkdirSync(join(homedir(), ".ssh"), { recursive: true, mode: 0o700 });
  const [login, signing] = [await makeKey("login"), await makeKey("signing")];
  return { settings: { keys: [login.path], signing_key: signing.path }, login: login.line, signing: signing.line };
}
