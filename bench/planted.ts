import { shapes, twentyEdits, withProject } from "./inputs.ts";
import { race } from "./race.ts";
import { sh } from "./shell.ts";

for (const size of shapes("mid", "large")) {
  withProject(size, (project) => {
    const fork = sh(project, "fsfork");
    // A fork shares the source's history, which the first run in place has to stop.
    sh(project, `mkdir ../empty; confine -d . true; cd "$1"; ${twentyEdits(project)}; sleep 2`, fork);
    race({
      job: `checks before and after a run in place, ${size} tree`,
      cwd: project,
      runs: 7,
      ours: { name: "confine", script: "confine -d . true" },
      peers: [
        {
          name: "confine of an empty folder, then fsdiff",
          script: `confine -d ../empty true; fsdiff ${fork}`,
          target: 1,
        },
      ],
    });
  });
}
