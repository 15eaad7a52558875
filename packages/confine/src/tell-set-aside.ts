import { nearPath, notice, someOf, toFailure } from "@paddock/cli";
import type { SetAside } from "@paddock/planted";
import { toText } from "@paddock/sys";

/** Says what was set aside, and how to have it back. False where something is still armed. */
export function tellSetAside(result: SetAside | undefined, run = "the run"): boolean {
  if (!result) return true;
  const { name, root, files, paths, failures } = result;
  const near = (path: string) => nearPath(`${root}/${toText(path)}`);
  if (paths.length > 0) {
    notice(
      `set aside what ${run} left that could run by itself: ${someOf(paths.map(near), 8)}`,
      ...(name ? [`read it in ${files}`, `accept it with \`confine --accept ${name}\``] : []),
    );
  }
  for (const { path, error } of failures) {
    notice(
      `${near(path)}: could not be set aside: ${toFailure(error).problem}`,
      "look at it before you run git or an agent there",
    );
  }
  return failures.length === 0;
}
