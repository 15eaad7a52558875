import type { Policy } from "../policy.ts";

export type NetworkPolicy = Pick<Policy, "hostPorts" | "serverPorts">;

/** These send packets for their caller: the resolver, and the certificate checker, which fetches what a certificate names. */
const SERVICES = ["com.apple.dnssd.service", "com.apple.trustd", "com.apple.trustd.agent"];

const OPEN = [
  "(allow network-outbound (remote ip))",
  "(allow network-bind network-inbound (local ip))",
  `(allow mach-lookup ${SERVICES.map((name) => `(global-name "${name}")`).join(" ")})`,
  // getaddrinfo asks the system's resolver through this socket.
  '(allow network-outbound (literal "/private/var/run/mDNSResponder"))',
];

/**
 * Seatbelt cannot tell who listens on a port, and a profile cannot change during a run. So with a narrowed network,
 * servers work only on the ports that were named beforehand.
 */
export function networkRules({ hostPorts, serverPorts = [] }: NetworkPolicy): string[] {
  if (!hostPorts) return OPEN;
  return [
    ...[...hostPorts, ...serverPorts].map((port) => `(allow network-outbound (remote tcp "localhost:${port}"))`),
    ...serverPorts.map((port) => `(allow network-bind network-inbound (local tcp "localhost:${port}"))`),
  ];
}
