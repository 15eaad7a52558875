import { readdirSync, readFileSync, rmSync } from "node:fs";
import { Failure, t } from "@paddock/cli";
import { unless } from "@paddock/sys";
import { releaseNamed, urlOfRelease } from "../qemu/releases.ts";
import { allRecords, checkedName, newId, statePath, writePrivately } from "../records.ts";
import { instanceNamed, multipass, purge } from "./client.ts";
import type { Machine } from "./machine.ts";

const PREFIX = "multipass-image:";

/** Multipass gives out no disks, so a captured image is a clone that never runs. */
interface Captured {
  instance: string;
  /** The mark in its guest, which its own clones have too. */
  id: string;
}

const pathOf = (image: string): string => statePath("multipass-images", checkedName(image.slice(PREFIX.length)));

export const isCaptured = (image: string | undefined): image is string => image?.startsWith(PREFIX) ?? false;

export const readCaptured = (image: string): Captured | undefined =>
  unless(["ENOENT"], () => JSON.parse(readFileSync(pathOf(image), "utf8")));

/** The word for `multipass launch`, if any. Its name for Debian stands for no fixed release. */
export function launchWords(image: string | undefined): string[] {
  if (image === undefined) return [];
  if (image.startsWith("/")) return [`file://${image}`];
  const release = releaseNamed(image);
  if (!release) return [image];
  const [system, version = ""] = release.split(":");
  return [system === "ubuntu" ? version : urlOfRelease(release, process.arch === "x64" ? "x64" : "arm64", process.env)];
}

export function capturedImages(): { image: string; isInUse: boolean }[] {
  const machines = allRecords().filter(({ driver }) => driver === "multipass") as Machine[];
  const labels = unless(["ENOENT"], () => readdirSync(statePath("multipass-images"))) ?? [];
  const images = labels.filter((label) => !label.startsWith(".")).map((label) => PREFIX + label);
  return images.map((image) => ({ image, isInUse: machines.some(({ details }) => details.image === image) }));
}

export async function removeImage(image: string): Promise<void> {
  if (!isCaptured(image)) throw new Failure(image, t`not an image of vmctl's`);
  if (capturedImages().some((own) => own.image === image && own.isInUse)) {
    throw new Failure(image, t`a machine uses this image`);
  }
  const captured = readCaptured(image);
  if (captured && (await instanceNamed(captured.instance))) await purge(captured.instance);
  rmSync(pathOf(image), { force: true });
}

export async function capture({ name, details }: Machine, label: string): Promise<string> {
  if ((await instanceNamed(name))?.state !== "Stopped") throw new Failure(name, t`it is running`, t`stop it first`);
  const image = PREFIX + label;
  await removeImage(image);
  const instance = `vmctl-image-${newId()}`;
  // The note comes first, so that an interrupted capture can be found and removed.
  writePrivately(pathOf(image), `${JSON.stringify({ format: 1, instance, id: details.id })}\n`);
  await multipass(["clone", `--name=${instance}`, name]).catch(async (error) => {
    await removeImage(image);
    throw error;
  });
  return image;
}
