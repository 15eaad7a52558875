import { createServer } from "node:net";
import { Failure, toFailure } from "@paddock/cli";
import type { Inside, Tier } from "@paddock/sandbox";
import { hasCode } from "@paddock/sys";
import type { Published } from "./ports.ts";

/** Where the command will bind the host's port itself, it should not be the first to find it taken. */
const requireFree = (port: number) =>
  new Promise((resolve, reject) => {
    const server = createServer().on("error", reject);
    server.listen(port, "127.0.0.1", () => server.close(resolve));
  });

const blame = (port: number, nextStep: string) => (error: unknown) => {
  const problem = hasCode(error, "EADDRINUSE") ? "is in use" : `cannot be used: ${toFailure(error).problem}`;
  throw new Failure(`port ${port} of the host`, problem, nextStep);
};

export async function publishAll(inside: Inside, ports: readonly Published[], tier: Tier): Promise<void> {
  for (const { port, hostPort } of ports) {
    await requireFree(hostPort)
      .then(() => inside.publish(port, hostPort))
      .catch(blame(hostPort, `choose another with --port HOST_PORT:${port}`));
    // Seatbelt opens the port to the command, whoever listens there.
    if (tier.name === "seatbelt") await requireFree(port).catch(blame(port, "give the server another port"));
  }
}
