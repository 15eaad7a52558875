import type { DriverName, Spec } from "@paddock/machines";
import { areTexts, readStored, statePath, writeStored } from "@paddock/machines";
import type { InstallEntry, Target } from "./target.ts";

/** An image that has passed its check. */
export interface Image {
  /** The value for `Spec.image`. */
  image: string;
  driver: DriverName;
  /** What it was built from. Undefined for the driver's own. */
  base: string | undefined;
  /** The certificate authorities that it was given, as `trustKey` gives them. */
  trust: string;
  /** In bytes. A machine's disk cannot be smaller than its image's. */
  disk: number;
  /** Its `install` entries, each as `entryKey` gives it. */
  entries: string[];
  agents: string[];
  /** The same for two images that hold the same versions of everything. */
  contents: string;
  built: string;
}

export interface Published {
  vm: string;
  /** The config that has the VM. */
  config: string;
  current: Image;
  previous?: Image | undefined;
}

/** An update that is under way, or was interrupted. */
export interface Update {
  driver: DriverName;
  config: string;
  vms: string[];
  /** The machines that it makes for itself. */
  machines: string[];
  candidate?: string;
  /** Set once the candidate has passed its check. */
  checked?: Image;
}

/** One file, so that publishing is one step. */
export interface Images {
  published: Published[];
  update?: Update | undefined;
}

export const IMAGES_LOCK = "images";

const isImage = ({ image, driver, entries }: Image): boolean => areTexts([image, driver]) && areTexts(entries);

const isSound = ({ published, update }: Images): boolean =>
  published.every(({ current, previous = current }) => isImage(current) && isImage(previous)) &&
  (update === undefined || (areTexts([update.driver]) && areTexts(update.machines) && areTexts(update.vms)));

export const readImages = (): Images => readStored(statePath("images.json"), isSound) ?? { published: [] };
export const writeImages = (images: Images): void => writeStored(statePath("images.json"), images);

/** A tool's URL may hold a token, and says less than its sum. */
export const entryKey = (entry: InstallEntry): string =>
  typeof entry === "string" ? entry : `${entry.name}@${entry.sha256}`;

export const trustKey = ({ cloudInit }: Spec): string => JSON.stringify(cloudInit.ca_certs ?? null);

/**
 * What a new machine starts from: its own published image, or else the fullest of another VM's. It takes none that
 * holds a bundle that it does not ask for.
 */
export async function startingImage({ driver, spec, install }: Target): Promise<string | undefined> {
  const wanted = install.map(entryKey);
  const fitting = readImages()
    .published.filter(({ current }) => current.driver === driver.name && current.base === spec.image)
    .filter(
      ({ current }) => current.trust === trustKey(spec) && (current.disk <= spec.disk || driver.name === "podman"),
    )
    .filter(({ current }) => current.entries.every((entry) => wanted.includes(entry)));
  if (fitting.length === 0) return spec.image;
  const rank = ({ vm, current }: Published) => (vm === spec.name ? wanted.length + 1 : current.entries.length);
  const present = (await driver.images()).map(({ image }) => image);
  const images = fitting.sort((a, b) => rank(b) - rank(a)).map(({ current }) => current.image);
  return images.find((image) => present.includes(image)) ?? spec.image;
}
