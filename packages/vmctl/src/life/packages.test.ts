import { expect, test } from "vitest";
import { installLines } from "./packages.ts";

test("only a user other than root needs sudo, and never for brew", () => {
  expect(installLines("dnf", ["a", "b"], false)).toEqual([["sudo", "dnf", "install", "-y", "a", "b"]]);
  expect(installLines("pacman", ["a"], true)).toEqual([["pacman", "-S", "--needed", "--noconfirm", "a"]]);
  expect(installLines("brew", ["a"], false)).toEqual([["brew", "install", "a"]]);
});
