import { connect } from "node:net";
import { join } from "node:path";
import { Failure, t } from "@paddock/cli";
import { Reader } from "../channel/messages.ts";
import { exitOf, log, startProgram } from "../programs.ts";
import type { Session } from "../session.ts";
import { counted, type Key, parseKeys, readMessage, TYPE } from "./wire.ts";

/** A connection to an agent of the host. An agent that is gone fails each request. */
export class Upstream {
  private readonly socket;
  private readonly reader;

  constructor(path: string) {
    this.socket = connect(path).on("error", (error) => log(`ssh: ${error.message}`));
    this.reader = new Reader(this.socket);
  }

  async exchange(message: Buffer): Promise<Buffer> {
    this.socket.write(counted(message));
    return (await readMessage(this.reader)) ?? Buffer.of(TYPE.failure);
  }

  async keys(): Promise<Key[]> {
    return parseKeys(await this.exchange(Buffer.of(TYPE.list))) ?? [];
  }

  close(): void {
    this.socket.destroy();
  }
}

/** Starts an agent for the run that holds some key files, and resolves to its socket. */
export async function startOwnAgent(session: Session, files: readonly string[]): Promise<string> {
  const path = join(session.folder, "own-agent");
  const agent = startProgram(session.options, ["ssh-agent", "-D", "-a", path], { stdout: "pipe", isTied: true });
  const ended = exitOf(agent);
  session.atEnd(() => agent.kill() && ended);
  // It prints once it listens.
  const greeting = agent.stdout && (await new Reader(agent.stdout).line());
  if (!greeting) throw new Failure("ssh-agent", t`did not start`);
  // A key with a passphrase fails here, and is then used only if the user's own agent holds it.
  const env = { SSH_AUTH_SOCK: path, SSH_ASKPASS_REQUIRE: "never" };
  await Promise.all(files.map((file) => exitOf(startProgram(session.options, ["ssh-add", "-q", file], { env }))));
  return path;
}
