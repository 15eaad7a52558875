import { constants } from "node:fs";
import { closeFd, type Folder, lastStat, O_FOLDER, openat, queryAt, toNative } from "@paddock/sys";
import type { Sighting } from "./sighting.ts";

/**
 * The places of the entries that a sighting cannot vouch for, in rising order. When nothing has changed this
 * is all the work there is, so it is one flat loop of bare calls, which the compiler takes up early.
 */
export function survey(root: Folder, last: Sighting): number[] {
  const { paths } = last;
  const touched: number[] = [];
  // The open folders on the way, and where in a path the names in each begin. One that fails to open is -1.
  const [fds, starts] = [[root.fd], [0]];
  let depth = 0;
  const leave = () => {
    if ((fds[depth] as number) >= 0) closeFd(fds[depth] as number);
    depth--;
  };
  for (let index = 0; index < paths.length; index++) {
    const path = paths[index] as string;
    const start = path.lastIndexOf("/") + 1;
    while ((starts[depth] as number) > start) leave();
    const fd = fds[depth] as number;
    const name = index === 0 ? "." : toNative(path.slice(start));
    if (queryAt(fd, name) < 0 || !last.vouchesFor(index, lastStat())) touched.push(index);
    if (index === 0 || !last.isFolder(index)) continue;
    fds[++depth] = openat(fd, name, O_FOLDER | constants.O_NOFOLLOW);
    starts[depth] = path.length + 1;
  }
  while (depth > 0) leave();
  return touched;
}
