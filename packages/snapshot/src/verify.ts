import { count, type ExitStatus, notice, print, printable, someOf, toJson, withProgress } from "@paddock/cli";
import { type Finding, verifySnapshots } from "@paddock/store";
import { toText } from "@paddock/sys";
import type { Request } from "./command.ts";

const WORDS: Record<Finding["damage"], string> = {
  missing: "is missing",
  altered: "differs from what was saved",
  unreadable: "cannot be read",
  extra: "was not there when the snapshot was taken",
  "no manifest": "its manifest is damaged or missing",
};

export async function verify({ call, operands: [when], place }: Request): Promise<ExitStatus> {
  const verified = await withProgress("verifying", (progress) => verifySnapshots(place, when, progress));
  const { checked, unchecked } = verified;
  const findings = verified.findings.map((finding) => ({ ...finding, path: toText(finding.path) }));
  const line = ({ snapshot, path, damage }: Finding) => printable(`${snapshot}${path && `/${path}`}: ${WORDS[damage]}`);
  print(
    call.options.json ? toJson({ checked, unchecked, findings }) : findings.map((one) => `${line(one)}\n`).join(""),
  );

  if (unchecked.length > 0) notice(`not checked, having no recorded hashes: ${someOf(unchecked, 3)}`);
  if (findings.length > 0) {
    const damaged = count(new Set(findings.map(({ snapshot }) => snapshot)).size, "snapshot is", "snapshots are");
    notice(`${damaged} damaged`, "the next snapshot copies these files afresh, where the source still has them");
  } else if (checked.length > 0) notice(`${count(checked.length, "snapshot is", "snapshots are")} sound`);
  return findings.length > 0 || checked.length === 0 ? 1 : 0;
}
