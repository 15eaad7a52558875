import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import { Failure, t } from "@paddock/cli";
import { portOf } from "../session.ts";
import type { Contribution } from "../start.ts";
import { findChromium } from "./chromium.ts";

export const browserBridge: Contribution = async (session, bridges) => {
  const command = findChromium(session.options, session.options.settings?.browser?.program);
  if (!command) {
    throw new Failure(
      "--allow browser",
      t`the host has no Chromium`,
      t`install it, or name one under bridges.browser.program`,
    );
  }
  let serve: Promise<(socket: Socket) => void> | undefined;
  const server = await session.listen({ host: "127.0.0.1", port: 0 }, async (socket) => {
    serve ??= import("./endpoint.ts").then(({ devToolsServer }) => devToolsServer(session, command, url));
    (await serve)(socket);
  });
  const url = new URL(`ws://127.0.0.1:${portOf(server)}/${randomBytes(16).toString("hex")}`);
  bridges.hostPorts.push(portOf(server));
  Object.assign(bridges.variables, { PADDOCK_BROWSER: url.href, PLAYWRIGHT_MCP_CDP_ENDPOINT: url.href });
};
