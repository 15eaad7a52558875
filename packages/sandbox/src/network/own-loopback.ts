import { addressFor, type SocketKind, tcpKind } from "../kernel/inet.ts";
import { must, syscall } from "../kernel/syscall.ts";
import type { Policy } from "../policy.ts";
import type { Wiring } from "../wiring.ts";
import type { Doorway, Loopback } from "./doorway.ts";
import { connected, loopbackAt } from "./raw-connect.ts";

/** Has the stage make a socket. A socket stays in the network namespace in which it was made, whoever holds it. */
export type MakeSocket = (kind: SocketKind) => Promise<number>;

/** The loopback of a network namespace, which has no other interface. */
export const ownLoopback = (makeSocket: MakeSocket): Loopback => ({
  isShared: false,
  async connect(port, host) {
    const to = loopbackAt(port, host);
    const [fd, address] = [await makeSocket(tcpKind(to)), addressFor(to)];
    return connected(fd, () => syscall("connect", fd, address, address.length));
  },
});

/** Listens inside on each of the host's open ports. As the namespace's owner, confine may bind even the low ones. */
export async function leadOut(doorway: Doorway, makeSocket: MakeSocket, policy: Policy, wiring: Wiring): Promise<void> {
  for (const port of new Set(policy.hostPorts)) {
    const at = loopbackAt(port, "127.0.0.1");
    const [fd, address] = [await makeSocket(tcpKind(at)), addressFor(at)];
    must("bind", fd, address, address.length);
    await doorway.leadOut(fd, port, wiring.takers?.get(port));
  }
}
