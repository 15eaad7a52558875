// QEMU's user networking carries a guest's packets to any address that the host can reach, its loopback included,
// and has no setting against that alone. So each frame from the guest is judged here first.

export const GATEWAY = "10.0.2.2";
const NAME_SERVER = "10.0.2.3";
export const PROXY = { host: "10.0.2.100", port: 3128 };

const [IPV4, ARP] = [0x800, 0x806];
const [ICMP, TCP, UDP] = [1, 6, 17];
const [RST, SYN, ACK] = [4, 2, 16];
const [DNS, DHCP] = [53, 67];
const IP = 14;

/** "proxy" opens a connection to the proxy. "refuse" is answered, so that a program fails at once. */
export type Verdict = "pass" | "proxy" | "refuse" | "drop";

/** `isOpenTo` decides on addresses beyond the guest's own little network. Without it, none is open. */
export function judge(frame: Buffer, isOpenTo?: (address: string) => boolean): Verdict {
  const type = frame.length < IP + 20 ? 0 : frame.readUInt16BE(12);
  if (type === ARP) return "pass";
  if (type !== IPV4) return "drop";
  const first = frame.readUInt8(IP + 16);
  const address = `${first}.${frame[IP + 17]}.${frame[IP + 18]}.${frame[IP + 19]}`;
  // QEMU takes its own addresses and the broadcast address for the host's loopback, and multicast comes back to the host.
  const isInner = address.startsWith("10.0.2.") || first >= 224;
  if (!isInner) return isOpenTo?.(address) ? "pass" : "refuse";

  const start = IP + (frame.readUInt8(IP) & 15) * 4;
  const protocol = frame[IP + 9];
  // A later fragment could write over the ports and flags of the first.
  const isFragment = (frame.readUInt16BE(IP + 6) & 0x3fff) !== 0;
  if (isFragment || start < IP + 20 || frame.length < start + (protocol === TCP ? 20 : 8)) return "drop";
  const port = frame.readUInt16BE(start + 2);
  if (protocol === UDP && port === DHCP && [GATEWAY, "255.255.255.255"].includes(address)) return "pass";
  if ((protocol === UDP || protocol === TCP) && port === DNS && address === NAME_SERVER && isOpenTo) return "pass";
  if (protocol !== TCP) return first >= 224 ? "drop" : "refuse";
  // Only a bare SYN makes QEMU connect. All else belongs to a connection that is there, such as the host's ssh.
  const opens = (frame.readUInt8(start + 13) & (SYN | ACK | RST)) === SYN;
  if (address === PROXY.host && port === PROXY.port) return opens ? "proxy" : "pass";
  return address === GATEWAY && !opens ? "pass" : "refuse";
}

function putChecksum(bytes: Buffer, at: number): void {
  let sum = 0;
  for (let index = 0; index < bytes.length; index += 2) sum += bytes.readUInt16BE(index);
  while (sum > 0xffff) sum = (sum & 0xffff) + (sum >> 16);
  bytes.writeUInt16BE(sum ^ 0xffff, at);
}

/** The gateway's answer to a refused frame: ICMP's "administratively prohibited". */
export function prohibition(frame: Buffer): Buffer {
  const answer = Buffer.alloc(IP + 20 + 8 + 28);
  const [header, message] = [answer.subarray(IP, IP + 20), answer.subarray(IP + 20)];
  answer.set([...frame.subarray(6, 12), ...frame.subarray(0, 6), IPV4 >> 8, 0]);
  header.set([0x45, 0, 0, answer.length - IP, 0, 0, 0, 0, 64, ICMP, 0, 0, ...GATEWAY.split(".").map(Number)]);
  frame.copy(header, 16, IP + 12, IP + 16);
  message.set([3, 13]);
  frame.copy(message, 8, IP, IP + 28);
  putChecksum(header, 10);
  putChecksum(message, 2);
  return answer;
}
