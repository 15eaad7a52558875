import { type Driver, withLock } from "@paddock/machines";
import type { Config } from "../../config/types.ts";
import { IMAGES_LOCK, type Images, readImages, writeImages } from "../images.ts";
import type { Survey } from "./unused.ts";

/** Those that a VM is to start from or go back to. What is published for a VM that its config has lost is not. */
function wanted({ published, update }: Images, config: Config | undefined): (string | undefined)[] {
  const vms = config?.vms ?? [];
  const kept = published.filter((entry) => entry.config !== config?.path || vms.some(({ name }) => name === entry.vm));
  const held = kept.flatMap(({ current, previous }) => [current.image, previous?.image]);
  return [...held, update?.candidate, ...vms.map(({ image }) => image)];
}

/** The images of a driver that no machine uses or is to start from. */
export function imageSurvey(driver: Driver, config: Config | undefined): Survey {
  async function unused(): Promise<string[]> {
    const all = await driver.images();
    const keep = wanted(readImages(), config);
    return all.filter(({ image, isInUse }) => !isInUse && !keep.includes(image)).map(({ image }) => image);
  }
  // An update's candidate is on record only a moment after it is made, so removal waits for the update.
  const remove = (image: string) =>
    withLock(IMAGES_LOCK, async () => {
      if (!(await unused()).includes(image)) return false;
      await driver.removeImage(image);
      const images = readImages();
      writeImages({ ...images, published: images.published.filter(({ current }) => current.image !== image) });
      return true;
    });
  return {
    kind: "image",
    place: driver.name,
    find: async () => (await unused()).map((name) => ({ name, remove: () => remove(name) })),
  };
}
