import { createServer } from "node:net";
import { Failure, toFailure } from "@paddock/cli";
import type { Inside } from "@paddock/sandbox";
import { hasCode } from "@paddock/sys";
import type { Published } from "./ports.ts";

/** Where the command will bind the host's port itself, it should not be the first to find it taken. */
const requireFree = (port: number) =>
  new Promise((resolve, reject) => {
    const server = createServer().on("error", reject);
    server.listen(port, "127.0.0.1", () => server.close(resolve));
  });

export async function publishAll(inside: Inside, ports: readonly Published[]): Promise<void> {
  for (const { port, hostPort } of ports) {
    try {
      await requireFree(hostPort);
      await inside.publish(port, hostPort);
    } catch (error) {
      const problem = hasCode(error, "EADDRINUSE") ? "is in use" : `cannot be used: ${toFailure(error).problem}`;
      throw new Failure(`port ${hostPort} of the host`, problem, `choose another with --port HOST_PORT:${port}`);
    }
  }
}
