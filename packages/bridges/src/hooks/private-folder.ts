import { mkdirSync } from "node:fs";
import { Folder, removeTree, tryLock, uniqueName, unless, waitForLock } from "@paddock/sys";

/** Runs `use` with a new folder in `parent`, which goes afterwards, like those that killed processes have left. */
export async function withPrivateFolder<T>(
  parent: string,
  use: (path: string) => Promise<T>,
  name = uniqueName(),
): Promise<T> {
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const own = Folder.with(parent, (all) => {
    waitForLock(all.fd, "exclusive");
    for (const left of all.list("")) {
      unless(["ENOENT"], () => all.openFolder(left).use(({ fd }) => tryLock(fd, "exclusive") && removeTree(all, left)));
    }
    all.mkdir(name, 0o700);
    const made = all.openFolder(name);
    waitForLock(made.fd, "exclusive");
    return made;
  });
  try {
    return await use(`${parent}/${name}`);
  } finally {
    own.use(() => Folder.with(parent, (all) => removeTree(all, name)));
  }
}
