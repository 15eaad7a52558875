import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { cached } from "./downloads.ts";
import { makeShape, type Shape } from "./shapes.ts";
import { scratch, sh } from "./shell.ts";

/** The shapes to run, which BENCH_TREES can narrow. */
export const shapes = (...wanted: Shape[]): Shape[] =>
  wanted.filter((shape) => process.env.BENCH_TREES?.includes(shape) ?? true);

let disk = scratch;

/** Runs `use` with projects on XFS, which can clone. It needs xfsprogs. */
export function onClones(use: () => void): void {
  if (process.getuid?.() !== 0) {
    console.error("skipped: only root can mount the disk with clones");
    return;
  }
  sh(scratch, "mkdir xfs; truncate -s 16G xfs.img; mkfs.xfs -q xfs.img");
  // With direct I/O, a page is not cached once more for the image.
  const device = sh(scratch, "losetup --find --show --direct-io=on xfs.img");
  sh(scratch, 'mount "$1" xfs; losetup --detach "$1"', device);
  disk = join(scratch, "xfs");
  try {
    use();
  } finally {
    disk = scratch;
    sh(scratch, "umount xfs; rmdir xfs; rm xfs.img");
  }
}

/**
 * Runs `use` on a project of its own. Copying the largest would take minutes, so those are lent instead: `use` may
 * edit their files, but not commit.
 */
export function withProject(shape: Shape, use: (project: string) => void): void {
  const original = cached(`project-${shape}`, (folder) => makeShape(shape, folder));
  const parent = join(disk, shape);
  const isLent = disk === scratch && (shape === "many" || shape === "tenfold");
  mkdirSync(parent);
  const take = isLent ? 'mv "$1" proj' : 'cp -a "$1" proj; sleep 1';
  sh(parent, `${take}; git -C proj status -s; sync -f .`, original);
  try {
    use(join(parent, "proj"));
  } finally {
    if (isLent) sh(parent, 'git -C proj reset -q --hard; git -C proj clean -qfdx; mv proj "$1"', original);
    sh(scratch, 'rm -rf "$1"', parent);
  }
}

/** Some machines drop idle pages from their cache, which would count against whoever reads the project next. */
export const WARM = "tar -c . | cat >/dev/null";

/** A script that appends a line to 20 files, spread over the project, in the folder where it runs. */
export function twentyEdits(project: string): string {
  const files = sh(project, "git ls-files '*.c' '*.js' | grep -x '[[:alnum:]_./-]*'").split("\n");
  const chosen = Array.from({ length: 20 }, (_, index) => files[Math.floor((index * files.length) / 20)]);
  return `for file in ${chosen.join(" ")}; do echo "/* $$ */" >> $file; done`;
}
