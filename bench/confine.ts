// How long each form of confine takes, for an ordinary user. srt needs bwrap, socat and ripgrep.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { npmPeer } from "./downloads.ts";
import { withProject } from "./inputs.ts";
import { against, bareNode, type Peer, race } from "./race.ts";
import { scratch, sh } from "./shell.ts";
import { AS_USER, TIERS } from "./tiers.ts";

const srt = join(npmPeer("@anthropic-ai/sandbox-runtime"), "srt");

function srtTrue(via: string, target: number, ...allowedDomains: string[]): Peer {
  const path = join(scratch, "srt.json");
  const filesystem = { denyRead: [], allowWrite: ["."], denyWrite: [] };
  writeFileSync(path, JSON.stringify({ network: { allowedDomains, deniedDomains: [] }, filesystem }));
  return { name: "srt", script: `${via} ${srt} --settings ${path} true`, target };
}

withProject("tiny", (cwd) => {
  const confine = (via: string, args: string) => `${via} confine ${args} 2>&1`;
  const asUser = (starts: number) => ({ ...bareNode(starts), script: `${AS_USER} sh -c '${bareNode(starts).script}'` });
  for (const { name, via } of TIERS) {
    const ours = { name: "confine", script: confine(via, "-d . true") };
    race({ job: `\`confine -d . true\`, ${name}`, cwd, ours, peers: [srtTrue(AS_USER, 4), asUser(2)], runs: 21 });
    const peer = srtTrue(AS_USER, 2, "registry.npmjs.org");
    against(`\`confine --net npm -d . true\`, ${name}`, cwd, confine(via, "--net npm -d . true"), peer, 11);
  }
  if (AS_USER) against("`confine -d . true`, as root", cwd, confine("", "-d . true"), srtTrue("", 4), 11);

  const ours = { name: "confine", script: confine(AS_USER, "true"), after: "fsfork --rm ../proj.1 2>&1" };
  race({ job: "`confine true`, with a new fork", cwd, ours, peers: [srtTrue(AS_USER, 4), asUser(2)], runs: 11 });

  sh(cwd, "confine -n again true; confine --new-profile mine codex");
  const forms = {
    ...{ "-n again true": 2, "--rm true": 2, "-d . -p mine true": 2 },
    ...{ "--explain": 1, "--why ~/.ssh": 1, "--sessions": 1, "--profiles": 1, "--presets": 1, "--trust": 1 },
  };
  for (const [args, starts] of Object.entries(forms)) {
    against(`\`confine ${args}\``, cwd, confine(AS_USER, args), asUser(starts), 11);
  }
  // Itself, two runs of confine, and the attempts that are made in Node.
  against("`confine --doctor`", cwd, confine(AS_USER, "--doctor"), asUser(29), 3);
});
