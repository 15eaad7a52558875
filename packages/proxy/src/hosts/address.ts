/** A block of IPv4 or IPv6 addresses, ends included. One address is a block of one. */
export interface Block {
  family: 4 | 6;
  first: bigint;
  last: bigint;
}

export type AddressKind = "public" | "private" | "link-local" | "loopback";

/** Whether a canonical host is an address. No name ends in a number. */
export const isAddress = (host: string): boolean => host.includes(":") || /(^|\.)\d+$/.test(host);

export const dotted = (number: bigint): string => [24n, 16n, 8n, 0n].map((shift) => (number >> shift) & 255n).join(".");

function numberOf(address: string): bigint {
  if (!address.includes(":")) return address.split(".").reduce((sum, part) => (sum << 8n) | BigInt(part), 0n);
  const [head = [], tail = []] = address.split("::").map((half) => (half ? half.split(":") : []));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  return groups.reduce((sum, group) => (sum << 16n) | BigInt(`0x${group}`), 0n);
}

/** The block that shares its first `prefix` bits with a canonical address. */
export function blockOf(address: string, prefix?: number): Block {
  const family = address.includes(":") ? 6 : 4;
  const width = family === 6 ? 128 : 32;
  const rest = (1n << BigInt(width - (prefix ?? width))) - 1n;
  const number = numberOf(address);
  return { family, first: number & ~rest, last: number | rest };
}

export const holds = (outer: Block, inner: Block): boolean =>
  outer.family === inner.family && outer.first <= inner.first && inner.last <= outer.last;

const SPECIAL: [AddressKind, string][] = [
  // A connection to the unspecified address arrives on loopback.
  ["loopback", "127.0.0.0/8 0.0.0.0/8 ::/127"],
  // The single addresses are the metadata services of clouds that keep theirs outside the link-local block.
  ["link-local", "169.254.0.0/16 fe80::/10 100.100.100.200/32 168.63.129.16/32 fd00:ec2::/32 fd20:ce::254/128"],
  ["private", "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 192.0.0.0/24 224.0.0.0/3"],
  ["private", "fc00::/6 ::/96 64:ff9b:1::/48"],
];

let special: [AddressKind, Block][] | undefined;

function specialBlocks(): [AddressKind, Block][] {
  special ??= SPECIAL.flatMap(([kind, ranges]) =>
    ranges.split(" ").map((range): [AddressKind, Block] => {
      const [address = "", prefix] = range.split("/");
      return [kind, blockOf(address, Number(prefix))];
    }),
  );
  return special;
}

/** Where a canonical address leads. */
export function kindOf(address: string): AddressKind {
  const block = blockOf(address);
  if (block.family === 6) {
    // NAT64 and 6to4 deliver to the IPv4 address that they carry.
    if (block.first >> 32n === 0x64ff9bn << 64n) return kindOf(dotted(block.first));
    if (block.first >> 112n === 0x2002n) return kindOf(dotted(block.first >> 80n));
  }
  return specialBlocks().find(([, outer]) => holds(outer, block))?.[0] ?? "public";
}

export const touchesLoopback = ({ family, first, last }: Block): boolean =>
  specialBlocks().some(
    ([kind, block]) => kind === "loopback" && block.family === family && block.first <= last && first <= block.last,
  );
