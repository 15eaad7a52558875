import { shapes, twentyEdits, withProject } from "./inputs.ts";
import { against } from "./race.ts";
import { sh } from "./shell.ts";
import { AS_USER } from "./tiers.ts";

for (const shape of shapes("mid", "large", "modules", "flat", "history")) {
  withProject(shape, (project) => {
    const fork = sh(project, "fsfork");
    // A fork shares the source's history, which the first run in place has to stop.
    sh(project, `mkdir ../empty; confine -d . true; cd "$1"; ${twentyEdits(project)}; confine true`, fork);
    const peer = {
      name: "confine of an empty folder, then fsdiff",
      script: `${AS_USER} confine -d ../empty true; fsdiff ${fork}`,
      target: 1,
    };
    against(`checks before and after a run in place, ${shape}`, project, `${AS_USER} confine -d . true`, peer, 7);
    // It also says what the fork holds, which is a second fsdiff.
    const twice = { ...peer, name: `${peer.name} twice`, script: `${peer.script}; fsdiff ${fork}` };
    against(`going back into a fork, ${shape}`, project, `${AS_USER} confine -n 1 true`, twice, 5);
  });
}
