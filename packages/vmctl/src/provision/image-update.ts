import { Failure, shellLine, t } from "@paddock/cli";
import { type Driver, type DriverName, type Spec, withLock } from "@paddock/machines";
import { uniqueName } from "@paddock/sys";
import { fingerprint } from "./bundle-tasks.ts";
import {
  entryKey,
  IMAGES_LOCK,
  type Image,
  type Images,
  readImages,
  trustKey,
  type Update,
  writeImages,
} from "./images.ts";
import { told } from "./job.ts";
import { plainRun } from "./job-failure.ts";
import { installAgent, needsOf, planFor, provision } from "./provision.ts";
import { sourceOf } from "./sources.ts";
import type { Target } from "./target.ts";
import { performTasks } from "./tasks.ts";

/** What happened to a VM's image. */
export interface Publication {
  vm: string;
  image: Image;
  isNew: boolean;
}

export type DriverFinder = (name: DriverName) => Promise<Driver>;

/** Of the user's cloud-init settings, any other may hold a secret. */
function specFor({ spec }: Target, name: string, image: string | undefined, net: Spec["net"]): Spec {
  const { ca_certs } = spec.cloudInit;
  return { ...spec, name, image, net, cloudInit: ca_certs === undefined ? {} : { ca_certs } };
}

/** The builder has no share and runs no agent's session, so the VM's narrowed network is not for it. */
async function build(target: Target, name: string): Promise<void> {
  const { driver, watcher } = target;
  const builder = { ...target, spec: specFor(target, name, target.spec.image, "open") };
  await driver.create(builder.spec, watcher);
  watcher.step(t`${name}: updating the system's packages`);
  const upgrade = { scripts: ["apt", "jobs/upgrade"], asRoot: true };
  await performTasks(builder, [{ subject: "apt", hosts: [], perform: (run) => run(upgrade) }]);
  await provision({ ...builder, agents: [] });
  for (const type of target.agents) await installAgent(builder, sourceOf(type));
  await driver.stop(name);
}

function checksOf(target: Target): string[] {
  const sources = target.agents.map(sourceOf);
  const { steps, tools } = planFor(target, target.install, needsOf(sources));
  return [
    ...steps.flatMap(({ bundle }) => bundle.check ?? []),
    ...tools.map(({ name }) => shellLine(["command", "-v", name])),
    ...sources.map(({ command, check }) => shellLine([command, ...check])),
  ];
}

/** Starts a machine with no network from the candidate, as a user's would start, and runs all that it holds. */
async function check(target: Target, checks: string[], name: string, image: string): Promise<Image> {
  const { driver, spec, watcher, agents } = target;
  watcher.step(t`${name}: checking the new image with no network`);
  await driver.create(specFor(target, name, image, []), watcher);
  const outcome = await plainRun(driver, name)({ scripts: ["jobs/check"], args: checks });
  const facts = {
    driver: driver.name,
    base: spec.image,
    trust: trustKey(spec),
    disk: spec.disk,
    entries: target.install.map(entryKey),
    agents,
  };
  return { image, ...facts, contents: fingerprint([facts, told(outcome, "holds")]), built: new Date().toISOString() };
}

export const imagesHeld = ({ published }: Images): string[] =>
  published.flatMap(({ current, previous }) => [current.image, ...(previous ? [previous.image] : [])]);

/** Ends an update, from any point and as often as it takes: publishes a checked candidate, and removes the rest. */
async function conclude(update: Update, driver: Driver): Promise<Publication[]> {
  for (const name of update.machines) await driver.destroy(name);
  const { checked, candidate, config } = update;
  const present = (await driver.images()).map(({ image }) => image);
  const images = readImages();
  const publications = update.vms.flatMap((vm) => {
    if (!checked || !present.includes(checked.image)) return [];
    const earlier = images.published.find((entry) => entry.vm === vm);
    const current = earlier && present.includes(earlier.current.image) ? earlier.current : undefined;
    if (current?.contents === checked.contents) return { vm, image: current, isNew: current.image === checked.image };
    const others = images.published.filter((entry) => entry !== earlier);
    images.published = [...others, { vm, config, current: checked, previous: current ?? earlier?.previous }];
    return { vm, image: checked, isNew: true };
  });
  writeImages(images);
  if (candidate && present.includes(candidate) && !imagesHeld(images).includes(candidate)) {
    await driver.removeImage(candidate);
  }
  writeImages({ ...images, update: undefined });
  return publications;
}

/** Builds, checks and publishes one image for `vms`, which `target` stands for. */
export function updateImage(target: Target, config: string, vms: string[], find: DriverFinder): Promise<Publication[]> {
  const { driver, watcher } = target;
  if (driver.name === "multipass") {
    const problem = t`Multipass cannot start a VM with no network, so no image can be checked`;
    throw new Failure(target.spec.name, problem, t`update its agents with \`vmctl install\`, or use the qemu driver`);
  }
  const checks = checksOf(target);
  return withLock(IMAGES_LOCK, async () => {
    const interrupted = readImages().update;
    if (interrupted) {
      const wasFinished = (await conclude(interrupted, await find(interrupted.driver))).length > 0;
      watcher.remark(wasFinished ? t`finished an interrupted update` : t`discarded an interrupted update`);
    }
    const id = uniqueName().slice(-6);
    const [builder, checker] = [`vmctl-build-${id}`, `vmctl-check-${id}`];
    const update: Update = { driver: driver.name, config, vms, machines: [builder, checker] };
    const note = (progress: Partial<Update>) =>
      writeImages({ ...readImages(), update: Object.assign(update, progress) });
    note({});
    try {
      await build(target, builder);
      const candidate = await driver.capture(builder, `built-${new Date().toISOString().slice(0, 10)}-${id}`);
      note({ candidate });
      await driver.destroy(builder);
      note({ checked: await check(target, checks, checker, candidate) });
    } catch (error) {
      // What cannot be removed now stays on record for the next update.
      await conclude(update, driver).catch(() => {});
      if (!(error instanceof Failure) || error.nextStep) throw error;
      throw new Failure(error.subject, error.problem, t`the published image is as it was`);
    }
    return conclude(update, driver);
  });
}

/** Exchanges a VM's image with the one before it. */
export function rollBackImage(vm: string, find: DriverFinder): Promise<Image> {
  return withLock(IMAGES_LOCK, async () => {
    const images = readImages();
    const entry = images.published.find((one) => one.vm === vm);
    const previous = entry?.previous;
    const present = previous ? await (await find(previous.driver)).images() : [];
    if (!entry || !previous || !present.some(({ image }) => image === previous.image)) {
      throw new Failure(vm, t`there is no earlier image to go back to`);
    }
    [entry.current, entry.previous] = [previous, entry.current];
    writeImages(images);
    return previous;
  });
}
