// How long a confined command takes to start and end, on each tier. srt needs bwrap, socat and ripgrep.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FORBID_NAMESPACES, hasNamespaces } from "../test/fixtures/namespaces.ts";
import { npmPeer } from "./downloads.ts";
import { withProject } from "./inputs.ts";
import { race } from "./race.ts";
import { scratch } from "./shell.ts";

const srt = join(npmPeer("@anthropic-ai/sandbox-runtime"), "srt");

function settingsFor(...allowedDomains: string[]): string {
  const path = join(scratch, "srt.json");
  const filesystem = { denyRead: [], allowWrite: ["."], denyWrite: [] };
  writeFileSync(path, JSON.stringify({ network: { allowedDomains, deniedDomains: [] }, filesystem }));
  return path;
}

const tiers = { ...(hasNamespaces && { namespaces: "" }), supervisor: FORBID_NAMESPACES };

withProject("small", (cwd) => {
  for (const [name, via] of Object.entries(tiers)) {
    race({
      job: `\`confine -d . true\`, small, ${name}`,
      cwd,
      // Forbidding namespaces takes a few milliseconds, which count against the supervisor.
      ours: { name: "confine", script: `${via} confine -d . true 2>&1` },
      peers: [{ name: "srt", script: `${srt} --settings ${settingsFor()} true`, target: 3 }],
      runs: 21,
    });
    race({
      job: `\`confine --net npm -d . true\`, small, ${name}`,
      cwd,
      ours: { name: "confine", script: `${via} confine --net npm -d . true 2>&1` },
      peers: [{ name: "srt", script: `${srt} --settings ${settingsFor("registry.npmjs.org")} true`, target: 2 }],
      runs: 21,
    });
  }
});
