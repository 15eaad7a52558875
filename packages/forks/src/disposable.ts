import { type BytePath, childPath, type Folder, lastName, parentPath } from "@paddock/sys";
import { type IsIgnored, isRegenerated } from "@paddock/tree";

/** People give their own folders these names too, and a rule meant for the top catches them at any depth. */
const PLAIN_WORD = /^(build|dist|target|coverage|venv)$/;
const BUILD_FILE =
  /^(package\.json|Cargo\.toml|pom\.xml|pyproject\.toml|setup\.py|(GNU)?[Mm]akefile|CMakeLists\.txt|meson\.build|build\.(gradle(\.kts)?|sbt)|pubspec\.yaml)$/;

/** Whether a path is in a folder that git ignores whole, and that tools make again. */
export function disposableTest(root: Folder, isIgnored: IsIgnored): (path: BytePath, isFolder: boolean) => boolean {
  const verdicts = new Map<BytePath, boolean>([["", false]]);

  function isRemade(folder: BytePath): boolean {
    if (!isRegenerated(lastName(folder))) return false;
    const rules = childPath(folder, ".gitignore");
    // A tool that makes such a folder may put rules in it that ignore everything.
    if (!isIgnored(folder, true)) return root.stat(rules) !== undefined && isIgnored(rules, false);
    const parent = parentPath(folder);
    return (
      !PLAIN_WORD.test(lastName(folder)) || parent === "" || root.list(parent).some((name) => BUILD_FILE.test(name))
    );
  }

  function test(folder: BytePath): boolean {
    const verdict = verdicts.get(folder) ?? (test(parentPath(folder)) || isRemade(folder));
    verdicts.set(folder, verdict);
    return verdict;
  }

  return (path, isFolder) => test(isFolder ? path : parentPath(path));
}
