import { describe, expect } from "vitest";
import { CONFIGS } from "./examples/configs.ts";
import { FORKS } from "./examples/forks.ts";
import { inOneContainer, MACHINES } from "./examples/machines.ts";
import { RUNS } from "./examples/runs.ts";
import { SLOW } from "./examples/slow.ts";
import { SNAPSHOTS } from "./examples/snapshots.ts";
import { EXAMPLES } from "./examples/sources.ts";
import { AGENT, install, stageFor } from "./examples/stage.ts";
import { lacks } from "./fixtures/needs.ts";
import { test } from "./fixtures/world.ts";

const ON_THE_HOST = { ...FORKS, ...SNAPSHOTS, ...RUNS, ...CONFIGS };

const NOT_RUN = {
  "README.md: git clone URL paddock": "install.test.ts installs from a fresh clone, and once is slow enough",
  "moving.md: mkdir -p ~/.config/vmctl && cp ~/.config/agsekit/config.yaml ~/.config/vmctl/":
    "it needs agsekit; vmctl/config.test.ts loads its config, and vmctl/adopt.test.ts adopts a VM",
};

test("each example of the manual is run, or listed with the reason why not", () => {
  const known = Object.keys({ ...ON_THE_HOST, ...MACHINES, ...SLOW, ...NOT_RUN });
  expect(EXAMPLES.map(([name]) => name).sort()).toEqual(known.sort());
});

describe.skipIf(lacks("jq", "make", "perl", "ssh-add"))("on the host", () => {
  for (const [name, check] of Object.entries(ON_THE_HOST)) {
    test(name, ({ world, project }) => {
      install(world, { claude: AGENT, codex: AGENT });
      return check(stageFor(name, world, project));
    });
  }
});

inOneContainer(MACHINES);
