// Takes the timings of bench/container.ts, which needs the tests' container world and so their runner.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setTimeout as after } from "node:timers/promises";
import { test } from "vitest";
import { useBox } from "../provision/box.ts";
import { OWN_REGISTRY, publishNode, publishPackage } from "../provision/releases.ts";
import { publishProbe } from "../vmctl/run-cases.ts";

const PREAMBLE = `container=$(podman ps --quiet --filter name=vmctl-box)
agent=$(vmctl exec -- sh -c 'command -v pi')
path=$(vmctl exec -- printenv PATH)
plain() { podman exec -i -e "PATH=$path" -w /home/ubuntu $container "$@"; }
make_peer() {
  podman run -d --name peer --userns=keep-id:uid=1000,gid=1000 -v ~/proj:/proj $1 \\
    bash -c 'trap exit TERM; sleep infinity & wait'
}
timed() { local start=$EPOCHREALTIME; eval "$2" >/dev/null; echo "$1|$start|$EPOCHREALTIME"; }`;

const RUN = "plain $agent --version";

/** Each is a job, vmctl's way and podman's. Those of one list take turns. */
const IN_TINY = [
  ["run", "vmctl run pi --version", RUN],
  ["run --disable-backups", "vmctl run --disable-backups pi --version", RUN],
  ["exec", "vmctl exec true", "plain true"],
  ["status", "vmctl status", "podman ps"],
];
const IN_MID = [
  ["run, mid tree", "vmctl run pi --version", RUN],
  ["exec, mid tree", "vmctl exec true", "plain true"],
];
const LIFE = [
  ["create", "vmctl create; vmctl mount", "make_peer $image"],
  ["stop", "vmctl stop", "podman stop peer"],
  ["start", "vmctl start", "podman start peer"],
  ["save", "vmctl save good", "podman commit -q peer saved"],
  ["restore", "vmctl restore good", "podman stop peer; podman rm peer; make_peer saved"],
  ["destroy", "vmctl destroy -y", "podman rm -f peer; podman rmi saved"],
];

const box = useBox();

test("vmctl and podman, in turn", { timeout: 900_000 }, async () => {
  const { home } = box.world;
  async function race(folder: string, rounds: number, jobs: string[][], first = ""): Promise<string> {
    const lines = jobs.map(([job, ours, peer]) => `timed '${job}|ours' '${ours}'; timed '${job}|peer' '${peer}'`);
    const script = [PREAMBLE, first, `for _ in {1..${rounds}}; do`, ...lines, "done"].join("\n");
    return (await home.at(folder).sh(script)).stdout;
  }
  const agents = { pi: { type: "pi", http_proxy: "" } };
  const warmUp = (folder: string) => home.at(folder).run("vmctl", "run", "-y", "pi", "--version");
  execFileSync("sh", ["-ec", 'cp -a "$MID" mid; chown -hR --reference=. mid; sync -f .'], { cwd: home.path });
  // A snapshot reads again each file that has changed in the last minute.
  const settled = Date.now() + 61_000;
  publishNode(box.mirror);
  publishPackage(box.mirror, "@earendil-works/pi-coding-agent", "pi", "1.0.0", 'console.log("1.0.0")');
  Object.assign(box.world.env, OWN_REGISTRY);
  home.write({ "proj/README.md": "# proj\n" });
  box.configure({ agents, mounts: [{ source: "~/proj" }] });
  await box.vmctl("up", "--no-prepare", "--no-service");
  await warmUp("proj");
  const timings = [await race("proj", 15, IN_TINY)];

  publishProbe(box);
  timings.push(await race("proj", 15, [["run with a recipe file", "vmctl run pi --version", RUN]]));
  await home.sh("rm -r .config/paddock");

  await after(settled - Date.now());
  box.configure({ agents, mounts: [{ source: "~/mid" }] });
  await warmUp("mid");
  timings.push(await race("mid", 7, IN_MID));

  box.configure({ mounts: [{ source: "~/proj" }] });
  const bare = "image=$(podman images -q localhost/vmctl/image); vmctl destroy -y";
  timings.push(await race("proj", 3, LIFE, bare));
  writeFileSync(process.env.TIMINGS, timings.join("\n"));
});
