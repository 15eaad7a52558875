import {
  type BytePath,
  childPath,
  DENIED,
  isFolder,
  listNames,
  MISSING,
  type Stat,
  unless,
  withFd,
} from "@paddock/sys";
import { openWithoutLinks, statAt } from "./no-links.ts";

/** `path` is the folder's on the host. */
export const namesIn = (folder: number, path: BytePath): BytePath[] =>
  listNames(folder, () => Buffer.from(path, "latin1"));

/** The path of the file nearest to `top` that is the one meant. */
export function findBelow(top: BytePath, isMeant: (stat: Stat) => boolean): BytePath | undefined {
  const folders = [""];
  for (const path of folders) {
    const onHost = path ? `${top}/${path}` : top;
    const found = unless([...MISSING, ...DENIED, "ESTALE", "ENAMETOOLONG"], () =>
      withFd(openWithoutLinks(onHost, "list"), (folder) =>
        namesIn(folder, onHost).find((name) => {
          const stat = unless(MISSING, () => statAt(folder, name));
          if (stat && isFolder(stat)) folders.push(childPath(path, name));
          return stat && isMeant(stat);
        }),
      ),
    );
    if (found !== undefined) return childPath(path, found);
  }
  return undefined;
}
