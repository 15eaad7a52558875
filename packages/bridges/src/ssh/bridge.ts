import { join } from "node:path";
import { Failure, shellWord, t } from "@paddock/cli";
import { addGitSettings } from "../git-variables.ts";
import type { Contribution } from "../start.ts";
import { agentServer } from "./agent.ts";
import { addSshFiles, signingSettings } from "./client-settings.ts";
import { chosenKeys } from "./keys.ts";

export const sshBridge: Contribution = async (session, bridges) => {
  const { options } = session;
  const chosen = chosenKeys(options);
  if (!process.env.SSH_AUTH_SOCK && !chosen?.some(({ privateFile }) => privateFile)) {
    throw new Failure(
      "--allow ssh",
      t`no ssh-agent is running`,
      t`start one and add a key, or name key files under bridges.ssh.keys`,
    );
  }
  const socket = { host: join(session.folder, "agent"), inside: join(bridges.folder, "agent") };
  await session.listen({ path: socket.host }, agentServer(session, chosen));
  bridges.sockets.push(socket);
  Object.assign(bridges.variables, {
    SSH_AUTH_SOCK: socket.inside,
    PADDOCK_SSH_CONFIG: addSshFiles(bridges, options),
    // A login shell may set PATH anew.
    GIT_SSH_COMMAND: shellWord(join(bridges.shimFolder, "ssh")),
  });
  addGitSettings(bridges, options, signingSettings(bridges, options));
};
