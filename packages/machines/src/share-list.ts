import { realpathSync, statSync } from "node:fs";
import { posix } from "node:path";
import { Failure, t } from "@paddock/cli";
import { DENIED, isWithin, MISSING, unless } from "@paddock/sys";
import type { Share } from "./driver.ts";
import { statePath } from "./records.ts";

/** A share over or in one of these would break the guest. */
const SYSTEM =
  /^\/($|(bin|boot|dev|etc|lib|lib64|proc|run|sbin|sys)(\/|$)|(home|home\/ubuntu(\/\.ssh)?|tmp|usr|usr\/s?bin|usr\/lib|var|var\/lib(\/vmctl)?)$)/;

const isPlain = (path: string): boolean =>
  posix.normalize(path) === path && !path.endsWith("/") && !/\0|^\.\.?(\/|$)/.test(path);

/** False too where a link has taken its place, as a guest could arrange in a folder that it shares. */
export const isSourceThere = ({ source }: Share): boolean =>
  unless([...MISSING, ...DENIED], () => realpathSync.native(source) === source && statSync(source).isDirectory()) ??
  false;

/** The list with `share` in place of any at the same target, outer folders first. Refuses what cannot be mounted. */
export function withShare(shares: readonly Share[], share: Share): Share[] {
  const { source, target, guestLocal } = share;
  if (!isSourceThere(share)) throw new Failure(source, t`not a folder, or reached through a link`);
  const machines = unless(MISSING, () => realpathSync.native(statePath("machines"))) ?? statePath("machines");
  if (isWithin(machines, source) || isWithin(source, machines)) {
    throw new Failure(source, t`the guest would get vmctl's own keys and records`, t`mount a narrower folder`);
  }
  if (SYSTEM.test(target))
    throw new Failure(target, t`the guest needs this folder for itself`, t`choose another target`);
  if (!posix.isAbsolute(target) || !isPlain(target)) throw new Failure(target, t`not a plain, absolute path`);
  const stray = guestLocal.find((path) => posix.isAbsolute(path) || !isPlain(path));
  if (stray !== undefined) throw new Failure(stray, t`not a plain path below the mount`);
  return [...withoutShare(shares, target), share].sort((one, other) => one.target.length - other.target.length);
}

export const withoutShare = (shares: readonly Share[], target: string): Share[] =>
  shares.filter((share) => share.target !== target);
