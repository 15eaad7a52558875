import fc from "fast-check";
import { expect, test } from "vitest";
import { rounds } from "../../../../test/fixtures/rounds.ts";
import { hostAliases } from "./client-settings.ts";
import { counted, formatKeys, parseAgentRequest, parseKeys, TYPE, uint32 } from "./wire.ts";

const bytes = fc.uint8Array().map((array) => Buffer.from(array));
const string = (text) => counted(Buffer.from(text));
const signing = (blob, ...data) =>
  Buffer.concat([Buffer.of(TYPE.sign), counted(blob), counted(Buffer.concat(data)), uint32(0)]);
const login = (user) => [string("session"), Buffer.of(50), string(user), string("ssh-connection"), string("publickey")];

test("a list of keys comes back as it was written", () => {
  const keys = fc.array(fc.record({ blob: bytes, comment: fc.string({ unit: "grapheme" }) }));
  fc.assert(fc.property(keys, (list) => void expect(parseKeys(formatKeys(list))).toEqual(list)));
});

test("a request to sign is taken whole, and neither cut short nor with more after it", () => {
  fc.assert(
    fc.property(bytes, fc.string(), fc.nat(), (blob, user, cut) => {
      const message = signing(blob, ...login(user));
      expect(parseAgentRequest(message)).toEqual({ kind: "sign", blob, purpose: { kind: "login", user } });
      expect(parseAgentRequest(message.subarray(0, cut % message.length))).toBeUndefined();
      expect(parseAgentRequest(Buffer.concat([message, Buffer.of(0)]))).toBeUndefined();
    }),
  );
});

test("nothing passes but listing, binding, and signing a login or a commit", () => {
  fc.assert(
    fc.property(fc.nat(255), bytes, (type, rest) => {
      const message = Buffer.concat([Buffer.of(type), rest]);
      expect(parseAgentRequest(message)).toEqual(type === TYPE.list ? { kind: "list" } : undefined);
      expect(parseAgentRequest(signing(rest, message))).toBeUndefined();
      parseKeys(message);
    }),
    { numRuns: rounds(1000) },
  );
  const certificate = [string("ssh-ed25519-cert-v01@openssh.com"), string("nonce")];
  const purposeOf = (...data) => parseAgentRequest(signing(Buffer.of(1), ...data))?.purpose;
  expect(purposeOf(...certificate)).toBeUndefined();
  const forUse = (namespace) => purposeOf(Buffer.from("SSHSIG"), string(namespace));
  expect([forUse("git"), forUse("file")]).toEqual([{ kind: "commit" }, undefined]);
});

test("of ssh's settings only the aliases go in", () => {
  const config =
    "Include x\r\n HOST work\r\n\tHostName=a.test # why\r\nProxyCommand nc\nSetEnv TOKEN=1\nMatch exec x\nUser b\nHost c\nPort 2";
  expect(hostAliases(config)).toEqual(["HOST work", "HostName=a.test", "Host c", "Port 2"]);
});
