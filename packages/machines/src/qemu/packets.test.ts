import fc from "fast-check";
import { expect, test } from "vitest";
import { judge, prohibition } from "./packets.ts";

const [TCP, UDP, SYN, ACK] = [6, 17, 2, 16];
const everywhere = () => true;

function frame(
  address: string,
  protocol: number,
  port: number,
  { flags = SYN, fragment = 0, options = 0 } = {},
): Buffer {
  const bytes = Buffer.alloc(54 + options * 4);
  bytes.writeUInt16BE(0x800, 12);
  bytes.set([0x45 + options, 0, 0, 0, 0, 0, fragment >> 8, fragment, 64, protocol, 0, 0, 10, 0, 2, 15], 14);
  bytes.set(address.split(".").map(Number), 30);
  bytes.writeUInt16BE(port, 36 + options * 4);
  bytes[47 + options * 4] = flags;
  return bytes;
}

test("an address outside is open only where the network is", () => {
  expect(judge(frame("198.51.100.7", TCP, 443), everywhere)).toBe("pass");
  expect(judge(frame("198.51.100.7", TCP, 443), () => false)).toBe("refuse");
  expect(judge(frame("198.51.100.7", UDP, 53))).toBe("refuse");
});

test("a narrowed guest has DHCP, the proxy and the host's ssh, but no name server", () => {
  expect(judge(frame("255.255.255.255", UDP, 67))).toBe("pass");
  expect(judge(frame("10.0.2.100", TCP, 3128))).toBe("proxy");
  expect(judge(frame("10.0.2.2", TCP, 40000, { flags: SYN | ACK }))).toBe("pass");
  expect(judge(frame("10.0.2.3", UDP, 53))).toBe("refuse");
  expect(judge(frame("10.0.2.3", UDP, 53), everywhere)).toBe("pass");
});

test("nothing opens a way to an address that QEMU takes for the host's loopback", () => {
  const address = fc.constantFrom("10.0.2.2", "10.0.2.3", "10.0.2.100", "10.0.2.255", "224.0.0.1", "255.255.255.255");
  const port = fc.nat(65535).filter((number) => ![53, 67, 3128].includes(number));
  const shape = fc.record({
    flags: fc.constantFrom(SYN, SYN | 0xc0, SYN | 8),
    fragment: fc.constantFrom(0, 1, 0x2000, 0x4000),
    options: fc.nat(10),
  });
  fc.assert(
    fc.property(address, fc.constantFrom(1, TCP, UDP, 4), port, shape, (...parts) => {
      expect(["refuse", "drop"]).toContain(judge(frame(...parts), everywhere));
    }),
  );
  expect(judge(frame("10.0.2.2", TCP, 80, { flags: ACK, fragment: 0x2000 }), everywhere)).toBe("drop");
});

test("a frame that is cut short, or is not IPv4, is judged without an error", () => {
  const whole = frame("10.0.2.2", TCP, 80, { flags: ACK, options: 3 });
  for (let length = 0; length < whole.length; length++) expect(judge(whole.subarray(0, length))).toBe("drop");
  const short = frame("198.51.100.7", TCP, 80).subarray(0, 34);
  expect(prohibition(short).subarray(30, 36)).toEqual(Buffer.of(10, 0, 2, 15, 3, 13));
  whole.writeUInt16BE(0x86dd, 12);
  expect(judge(whole, everywhere)).toBe("drop");
});
