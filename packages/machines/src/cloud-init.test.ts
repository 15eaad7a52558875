import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cloudConfig, SSHD_SETTINGS, userData } from "./cloud-init.ts";

const setUp = {
  name: "dev",
  ids: { uid: 501, gid: 20 },
  publicKey: "ours",
  hostKey: { privateKey: "a", publicKey: "b" },
};

test("the user's lists, users and keys join vmctl's", () => {
  const config = cloudConfig(setUp, {
    bootcmd: ["theirs"],
    write_files: [{ path: "/x" }],
    users: ["default", { name: "ubuntu", shell: "/bin/zsh", ssh_authorized_keys: ["second"] }],
    ssh_authorized_keys: ["top"],
    locale: "ru_RU.UTF-8",
  });
  expect(config).toMatchObject({
    bootcmd: [expect.arrayContaining(["sh"]), "theirs"],
    write_files: [SSHD_SETTINGS, { path: "/x" }],
    users: [{ name: "ubuntu", uid: 501, shell: "/bin/zsh", ssh_authorized_keys: ["ours", "top", "second"] }, "default"],
    locale: "ru_RU.UTF-8",
  });
});

test("a uid that the config gives as text may be the same as vmctl's", () => {
  expect(cloudConfig(setUp, { users: [{ name: "ubuntu", uid: "501" }] }).users[0].uid).toBe(501);
});

test.each([
  [{ users: [{ name: "ubuntu", uid: 7 }] }, "cloud-init.users.uid"],
  [{ users: [{ name: "ubuntu", sudo: false }] }, "cloud-init.users.sudo"],
  [{ ssh_keys: { ed25519_private: "mine" } }, "cloud-init.ssh_keys.ed25519_private"],
])("a setting that would lock vmctl out is named", (theirs, key) => {
  expect(() => cloudConfig(setUp, theirs)).toThrow(key);
});

test("any text reaches cloud-init's YAML 1.1 unchanged", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("no", "0644", "1:30", "\x85\u2028"));
  fc.assert(
    fc.property(text, (content) => {
      expect(parse(userData(setUp, { final_message: content }), { version: "1.1" }).final_message).toBe(content);
    }),
  );
});
