// Takes the timings of bench/container.ts, which needs the tests' container world and so their runner.
import { writeFileSync } from "node:fs";
import { test } from "vitest";
import { useBox } from "../provision/box.ts";
import { publishProbe } from "../vmctl/run-cases.ts";

const ROUNDS = `container=$(podman ps --quiet)
agent=$(vmctl exec -- sh -c 'command -v probe')
path=$(vmctl exec -- printenv PATH)
for _ in {1..21}; do
  a=$EPOCHREALTIME; vmctl run $OPTIONS probe --version >/dev/null
  b=$EPOCHREALTIME; podman exec -i -e "PATH=$path" -w /home/ubuntu/proj "$container" "$agent" --version >/dev/null
  echo $a $b $EPOCHREALTIME
done`;

const box = useBox();

test("vmctl run and podman exec, in turn", { timeout: 900_000 }, async () => {
  publishProbe(box);
  const project = box.world.home.at("proj");
  project.write({ "README.md": "# proj\n" });
  box.configure({ agents: { probe: { type: "probe", http_proxy: "" } }, mounts: [{ source: project.path }] });
  await box.vmctl("up", "--no-prepare", "--no-service");
  await project.run("vmctl", "run", "-y", "--auto-mount", "probe", "--version");
  const timings = {};
  for (const OPTIONS of ["", "--disable-backups"])
    timings[OPTIONS] = (await project.sh(ROUNDS, { env: { OPTIONS } })).stdout;
  writeFileSync(process.env.TIMINGS, JSON.stringify(timings));
});
