import { statSync } from "node:fs";
import { Failure, t } from "@paddock/cli";
import { pathKey } from "@paddock/sys";
import type { Watcher } from "../driver.ts";
import { releaseNamed, USUAL_RELEASE } from "../qemu/releases.ts";
import { allRecords, checkedName, withLock } from "../records.ts";
import { containerOf, type Machine, podman } from "./machine.ts";

/** Images that vmctl captured, pulled or imported. It removes no others. */
const OWN = "localhost/vmctl/image";
/** Each save adds a layer, and overlayfs stacks only so many. */
const MOST_LAYERS = 60;

/** A machine's saves are tags here. No save can be named `_base`, which is what its container is made from. */
const repositoryOf = ({ details }: Machine): string => `localhost/vmctl/machine-${details.id}`;
export const savedImage = (machine: Machine, label: string): string => `${repositoryOf(machine)}:${checkedName(label)}`;
export const baseImage = (machine: Machine): string => `${repositoryOf(machine)}:_base`;
export const capturedImage = (label: string): string => `${OWN}:${checkedName(label)}`;

const exists = async (image: string): Promise<boolean> =>
  (await podman(["image", "exists", "--", image], { mayFail: true })).status === 0;

async function tagsIn(repository: string): Promise<string[]> {
  const { stdout } = await podman(["images", "--format", "{{.Repository}}:{{.Tag}}"]);
  return [...new Set(stdout.split("\n").filter((image) => image.startsWith(`${repository}:`)))];
}

/** A name without a registry means what it means to Docker, whatever registries.conf would have searched. */
export function fullReference(image: string): string {
  const [first = "", ...rest] = image.split("/");
  if (rest.length === 0) return `docker.io/library/${image}`;
  return /[.:]|^localhost$/.test(first) ? image : `docker.io/${image}`;
}

async function imported(source: string, version: string, watcher: Watcher): Promise<string> {
  if (/\.(img|qcow2|raw|iso)$/i.test(source)) {
    throw new Failure(source, t`a container cannot start from a disk image`, t`name a container image or a tar file`);
  }
  const image = `${OWN}:from-${pathKey(`${version}/${source}`)}`;
  if (await exists(image)) return image;
  watcher.step(t`importing ${source}`);
  await podman(["import", "--quiet", "--", source, image]);
  return image;
}

async function pulled(name: string, watcher: Watcher): Promise<string> {
  const reference = fullReference(name);
  const image = `${OWN}:from-${pathKey(reference)}`;
  for (const there of [reference, image, `localhost/${name}`]) if (await exists(there)) return there;
  if (reference.startsWith("localhost/")) throw new Failure(name, t`podman has no such image`);
  watcher.step(t`downloading ${reference}`);
  const id = (await podman(["pull", "--quiet", "--", reference])).stdout.trim();
  await podman(["tag", id, image]);
  // An image that is named by its digest has no tag to lose.
  await podman(["untag", id, reference], { mayFail: true });
  return image;
}

/** The name under which podman has what `Spec.image` stands for. */
export function obtainImage(wanted = USUAL_RELEASE, watcher: Watcher): Promise<string> {
  return withLock("podman-images", async () => {
    if (/^https?:\/\//.test(wanted)) return imported(wanted, "", watcher);
    // A bare release, such as `24.04` or `noble`, means what it does for a VM.
    if (/^[\w.]+$/.test(wanted)) return pulled(releaseNamed(wanted) ?? wanted, watcher);
    if (!wanted.startsWith("/")) return pulled(wanted, watcher);
    const { size, mtimeMs } = statSync(wanted);
    return imported(wanted, `${size}-${mtimeMs}`, watcher);
  });
}

/** Makes an image of the container's files. Shares and keys are mounts, so they stay out of it. */
export async function commit(machine: Machine, image: string): Promise<void> {
  const { stdout } = await podman(["image", "inspect", "--format", "{{len .RootFS.Layers}}", baseImage(machine)]);
  const squash = Number(stdout) >= MOST_LAYERS ? ["--squash"] : [];
  const owner = image.startsWith(`${OWN}:`) ? "none" : machine.details.id;
  await podman(["commit", "--quiet", ...squash, `--change=LABEL=vmctl.machine=${owner}`, containerOf(machine), image]);
}

/** Removes the machine's images that have lost their name to a later one, and that nothing is built on. */
export const pruneImagesOf = ({ details }: Machine): Promise<unknown> =>
  podman(["image", "prune", "--force", `--filter=label=vmctl.machine=${details.id}`]);

export async function removeImagesOf(machine: Machine): Promise<void> {
  for (const image of await tagsIn(repositoryOf(machine))) await podman(["rmi", image]);
  await pruneImagesOf(machine);
}

export async function ownImages(): Promise<{ image: string; isInUse: boolean }[]> {
  const machines = allRecords().filter(({ driver }) => driver === "podman") as Machine[];
  const isInUse = (image: string): boolean => machines.some(({ details }) => details.image === image);
  return (await tagsIn(OWN)).map((image) => ({ image, isInUse: isInUse(image) }));
}

export async function removeOwnImage(image: string): Promise<void> {
  if (!image.startsWith(`${OWN}:`)) throw new Failure(image, t`not an image of vmctl's`);
  const found = (await ownImages()).find((own) => own.image === image);
  if (found?.isInUse) throw new Failure(image, t`a machine uses this image`);
  if (found) await podman(["rmi", image]);
}
