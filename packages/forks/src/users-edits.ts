import { fateOfLines, mergeVersions, tallyEdits } from "@paddock/patch";
import { bytesVersion, type Change, newHash, sameVersion, type Version, wholeBytes } from "@paddock/tree";

type Side = Version | undefined;

const LFS_POINTER = "version https://git-lfs.github.com/spec/v1\n";
const LARGEST_CONVERTED = 24 * 2 ** 20;

/** A working file as git would store it, going by a blob of that path: as an LFS pointer, or with LF line ends. */
export function asStored(file: Side, blob: Side): Side {
  if (!file || !blob || blob.size > LARGEST_CONVERTED) return file;
  const stored = wholeBytes(blob);
  if (stored.toString("latin1", 0, LFS_POINTER.length) === LFS_POINTER && !sameVersion(file, blob)) {
    const hash = newHash("sha256");
    for (const chunk of file.chunks()) hash.update(chunk);
    return bytesVersion(file.mode, Buffer.from(`${LFS_POINTER}oid sha256:${hash.digest("hex")}\nsize ${file.size}\n`));
  }
  if (file.size > LARGEST_CONVERTED || stored.includes("\r\n") || stored.includes(0)) return file;
  return bytesVersion(file.mode, Buffer.from(wholeBytes(file).toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}

/**
 * The user's uncommitted edits of a file, from `head` to `base`, were in the fork from the start, and a commit may
 * hold some of them. With all of them on both of its sides, only the agent's part is left. Undefined where it holds
 * none, or where that cannot be told: the commit then goes as it is, and `git am` refuses what does not fit.
 * `isWhole` says that the commit holds all of them, so that later ones need no such care.
 */
export function withoutUsersEdits(
  head: Side,
  base: Side,
  change: Change,
  wasStashed: boolean,
): { change: Change; isWhole: boolean } | undefined {
  const { present, absent, colliding } = tallyEdits(head, change.after, base);
  const before = present + colliding > 0 ? mergeVersions(head, change.before, base) : undefined;
  if (!before || before.conflicts > 0) return undefined;
  if (colliding === 0) {
    const after = mergeVersions(head, change.after, base).version;
    return { change: { ...change, before: before.version, after }, isWhole: absent === 0 };
  }
  // The agent either edited the user's lines, or edited beside where they would be without having them.
  const fate = fateOfLines(head, base, change.after);
  const isOnTop = absent === 0 && !fate?.back && (!wasStashed || (fate?.kept ?? 0) > 0);
  return isOnTop ? { change: { ...change, before: before.version }, isWhole: true } : undefined;
}
