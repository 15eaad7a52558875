// Every snapshot is synced before it counts, so each run of rsync that writes is followed by `sync -f`.
// Little is deleted between the races, since some file systems are slow to make files just after that.
import { shapes, twentyEdits, WARM, withProject } from "./inputs.ts";
import { against, type Peer, type Runner, race, weigh } from "./race.ts";
import type { Shape } from "./shapes.ts";
import { sh } from "./shell.ts";

const SYNC = "sync -f .";
const RSYNC_NEXT = `rsync -a --link-dest=../last ./ ../rsync/next; ${SYNC}`;
const ROTATE = 'mv ../rsync/last "$(mktemp -d ../rsync/old.XXXX)"; mv ../rsync/next ../rsync/last';

interface Project {
  shape: Shape;
  cwd: string;
  made: number;
}

/** Races ours against a peer, which runs only once on all but the smaller projects. */
function contest({ shape, cwd }: Project, job: string, runs: number, ours: Omit<Runner, "name">, peer: Peer): void {
  const once = shape !== "mid" && shape !== "history";
  race({ job: `${job}, ${shape}`, cwd, runs, ours: { name: "snapshot", ...ours }, peers: [{ once, ...peer }] });
}

function first(project: Project): void {
  const { shape } = project;
  const aside = (path: string) => `if [ -e ${path} ]; then mv ${path} "$(mktemp -d ../aside.XXXX)"; fi`;
  const before = `${aside("../backups-proj")}; ${SYNC}; ${WARM}`;
  const rsync = `rsync -a ./ ../rsync/last; ${SYNC}`;
  const peer = { name: "rsync -a", before: `${aside("../rsync")}; mkdir ../rsync; ${WARM}`, script: rsync };
  const target = shape === "mid" || shape === "large" ? { target: 1.5 } : {};
  contest(project, "first snapshot", shape === "mid" ? 3 : 1, { before, script: "snapshot" }, { ...peer, ...target });
}

function unchanged({ shape, cwd, made }: Project): void {
  // Files that changed within a minute of a scan are read again, and a project's files are mostly older.
  // In a whole run, the first snapshots have taken that long.
  sh(cwd, `sleep ${Math.max(61 - (performance.now() - made) / 1000, 0).toFixed(1)}; snapshot`);
  const peer = { name: "rsync -ani --delete", script: "rsync -ani --delete ./ ../rsync/last" };
  against(`nothing changed, ${shape}`, cwd, "snapshot", { ...peer, ...(shape === "large" && { target: 2 }) });
}

function next(project: Project, job: string, edit: string, runs: number, target?: number): void {
  const peer = { name: "rsync -a --link-dest", script: RSYNC_NEXT, after: ROTATE, ...(target && { target }) };
  contest(project, job, runs, { before: `${edit}; ${SYNC}`, script: "snapshot" }, peer);
}

function pruning(project: Project, edit: string): void {
  const before = `cp -al ../rsync/last ../rsync/oldest; ${SYNC}`;
  const atLimit = { before: `${edit}; ${SYNC}`, script: "snapshot --method tail --keep $(ls ../backups-proj | wc -l)" };
  const rsync = { name: "rsync, rm -r", before, script: `${RSYNC_NEXT}; rm -r ../rsync/oldest`, after: ROTATE };
  contest(project, "a round at the retention limit", 3, atLimit, { ...rsync, target: 3 });
  weigh(`memory of a round at the limit, ${project.shape}`, project.cwd, `${edit}; snapshot`);
  const prune = { before: SYNC, script: "snapshot prune --keep $(($(ls ../backups-proj | wc -l) - 1))" };
  contest(project, "prune one", 1, prune, { name: "rm -r", before, script: "rm -r ../rsync/oldest" });
}

function verifying(project: Project): void {
  // The hashes come from the manifest, so that making the list takes no time.
  const list = `zcat ../backups-proj/.paddock/"$(basename "$(snapshot path latest)")"/*.gz |
    sed -nE 's/^\\["([^"]*)",33[0-9]{3},[0-9]+,[0-9]+,"([0-9a-f]+)".*/\\2  \\1/p' > ../sums`;
  const before = `cd "$(snapshot path latest)"; ${WARM}`;
  const script = 'cd "$(ls -d ../backups-proj/* | tail -n 1)"; sha256sum --quiet -c ../../sums';
  const peer = { name: "sha256sum -c", before: list, script };
  contest(project, "verify", 1, { before, script: "snapshot verify latest" }, peer);
}

function restoringOne(project: Project): void {
  const file = sh(project.cwd, "git ls-files '*.c' '*.js' | tail -n 1");
  const before = `echo ruined > ${file}; ${SYNC}`;
  const script = `snapshot restore ${sh(project.cwd, "snapshot")} ${file}`;
  // Like ours, it saves the present state first.
  const peer = {
    name: "rsync -a --link-dest, cp",
    before,
    script: `${RSYNC_NEXT}; cp -p ../rsync/last/${file} ${file}`,
  };
  contest(project, "restore one file", 3, { before, script }, { ...peer, after: "rm -r ../rsync/next" });
}

function restoringAll(project: Project): void {
  const wipe = `mv $(ls -A) "$(mktemp -d ../aside.XXXX)"; ${SYNC}`;
  const ours = { before: `${wipe}; cd "$(snapshot path latest)"; ${WARM}`, script: "snapshot restore before-wipe" };
  const peer = {
    name: "rsync -a",
    before: `${wipe}; cd ../rsync/last; ${WARM}`,
    script: `rsync -a ../rsync/last/ .; ${SYNC}`,
  };
  contest(project, "restore after a wipe", 1, ours, peer);
}

function later(project: Project): void {
  const { shape, cwd } = project;
  const edit = twentyEdits(cwd);
  unchanged(project);
  next(project, "next snapshot after 20 edits", edit, 3, { mid: 4, large: 8 }[shape as string]);
  if (shape === "huge") next(project, "next snapshot after an edit in 2 GB", "echo more >> one.dat", 1);
  if (shape === "mid" || shape === "large") pruning(project, edit);
  if (shape === "large" || shape === "huge") verifying(project);
  if (shape === "mid") {
    restoringOne(project);
    next(project, "next snapshot with every file touched", "git ls-files -z | xargs -0 touch -h", 1);
    weigh("memory of a first snapshot, mid", cwd, "snapshot --to ../weighed");
  }
  if (shape === "mid" || shape === "large" || shape === "modules") restoringAll(project);
}

/** All the projects are made first, so that they age while the others are measured. */
function run([shape, ...rest]: Shape[], projects: Project[]): void {
  if (shape) withProject(shape, (cwd) => run(rest, [...projects, { shape, cwd, made: performance.now() }]));
  else for (const step of [first, later]) for (const project of projects) step(project);
}

run(shapes("mid", "large", "modules", "history", "flat", "huge"), []);
