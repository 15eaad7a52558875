// Runs Chromium in a sandbox of its own, with DevTools on this process's standard input and output. Whoever drives
// it can do all that Chromium can, so nothing rests on a filter of the protocol.
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { report, speakAs } from "@paddock/cli";
import { splice } from "@paddock/proxy";
import { chooseTier, runSandboxed } from "@paddock/sandbox";
import { jailPolicy } from "./jail-policy.ts";

const [home = "", wayOut = "", ...command] = process.argv.slice(2);

async function main(): Promise<void> {
  const tier = chooseTier();
  const take = (socket: Socket) =>
    splice(
      socket.on("error", () => {}),
      connect(wayOut).on("error", () => {}),
    );
  // With namespaces, the browser's connections come to the taker, so any that come here are a stranger's.
  const server = createServer((socket) => (tier.name === "namespaces" ? socket.destroy() : take(socket)));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await runSandboxed(tier, jailPolicy(command, home, port), { takers: new Map([[port, take]]) });
}

speakAs("browser");
main()
  .catch(report)
  .finally(() => process.exit());
