import { type Notice, nearPath, someOf, t, toFailure } from "@paddock/cli";
import { toText } from "@paddock/sys";
import type { SetAside } from "./set-aside.ts";

/** What was set aside, and how to have it back. `acceptWith` is the command that takes its name. */
export function setAsideNotices(result: SetAside, acceptWith: string, wasInterrupted = false): Notice[] {
  const { name, root, files, paths, lost, failures } = result;
  const near = (path: string) => nearPath(`${root}/${toText(path)}`);
  const which = someOf(paths.map(near), 8);
  const moved: Notice = [
    wasInterrupted
      ? t`set aside what an interrupted run left that could run by itself: ${which}`
      : t`set aside what the run left that could run by itself: ${which}`,
    ...(name ? [t`read it in ${files}`, t`accept it with \`${acceptWith} ${name}\``] : []),
  ];
  const stuck = failures.map(
    ({ path, error }): Notice => [
      t`${near(path)}: could not be set aside: ${toFailure(error).problem}`,
      t`look at it before you run git or an agent there`,
    ],
  );
  const removed: Notice = [
    t`the disk is full, so this was removed rather than set aside: ${someOf(lost.map(near), 8)}`,
  ];
  return [...(paths.length > 0 ? [moved] : []), ...(lost.length > 0 ? [removed] : []), ...stuck];
}
