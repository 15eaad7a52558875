// How long a confined command takes to start and end, on each tier. srt needs bwrap, socat and ripgrep.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FORBID_NAMESPACES, hasNamespaces } from "../test/fixtures/namespaces.ts";
import { npmPeer, withProject } from "./inputs.ts";
import { race } from "./race.ts";
import { scratch } from "./shell.ts";

const srt = join(npmPeer("@anthropic-ai/sandbox-runtime"), "srt");
const settings = join(scratch, "srt.json");
writeFileSync(
  settings,
  JSON.stringify({
    network: { allowedDomains: [], deniedDomains: [] },
    filesystem: { denyRead: [], allowWrite: ["."], denyWrite: [] },
  }),
);

const tiers = { ...(hasNamespaces && { namespaces: "" }), supervisor: FORBID_NAMESPACES };

withProject("small", (cwd) => {
  for (const [name, via] of Object.entries(tiers)) {
    race({
      job: `\`confine -d . true\`, small, ${name}`,
      cwd,
      // Forbidding namespaces takes a few milliseconds, which count against the supervisor.
      ours: { name: "confine", script: `${via} confine -d . true 2>&1` },
      peers: [{ name: "srt", script: `${srt} --settings ${settings} true`, target: 3 }],
      runs: 21,
    });
  }
});
