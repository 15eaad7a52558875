import { pathKey } from "@paddock/sys";
import type { Share } from "../driver.ts";

/** From 1 to 2 ** 32 - 1. */
export const hashOf = (text: string): number =>
  [...pathKey(text)].reduce((sum, character) => (sum * 131 + character.charCodeAt(0)) % 0xfffffffb, 0) + 1;

/** What host and guest call a share. A share that has changed is another one. */
export const numberOf = ({ source, target, isReadOnly, guestLocal }: Share): number =>
  hashOf(JSON.stringify([source, target, isReadOnly, guestLocal]));
