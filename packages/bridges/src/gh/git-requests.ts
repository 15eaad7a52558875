import { t } from "@paddock/cli";
import type { CredentialUse } from "@paddock/proxy";
import type { Verdict } from "./verdict.ts";

const GIT = /^\/([^/]+\/[^/]+?)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack|info\/lfs\/.+)$/;
const UPDATE = /^([\da-f]{40,64}) ([\da-f]{40,64}) ([^\0\n]+)/;
/** Before a large push, git tries its login with this. */
const EMPTY_PUSH = "0000";

/** The refs that a push names, as lines for the user. */
export function updatesIn(body: Buffer): string[] {
  const lines: string[] = [];
  for (let at = 0; ; ) {
    const size = Number(`0x${body.toString("latin1", at, at + 4)}`);
    if (!(size > 4)) return lines;
    const [, old = "", now = "", ref] = UPDATE.exec(body.toString("utf8", at + 4, at + size)) ?? [];
    if (ref) lines.push(`${/^0+$/.test(now) ? "delete" : /^0+$/.test(old) ? "create" : "update"} ${ref}`);
    at += size;
  }
}

function isDownload(body: Buffer): boolean {
  try {
    return JSON.parse(body.toString()).operation === "download";
  } catch {
    return false;
  }
}

/** Judges a request that is not for the API. The site's other pages might take the token as a login. */
export function judgeGit(host: string, path: string, { method, url, body }: CredentialUse): Verdict {
  const [, repository, service = ""] = GIT.exec(path) ?? [];
  if (!repository || /^(login|settings|session)\//.test(repository)) {
    return { refuse: t`the gh bridge serves only the API and git` };
  }
  if (method === "GET" || method === "HEAD") return "pass";
  const onlyReads =
    ["git-upload-pack", "info/lfs/locks/verify"].includes(service) ||
    (service === "info/lfs/objects/batch" && !url.search && isDownload(body)) ||
    (service === "git-receive-pack" && body.toString("latin1", 0, 5) === EMPTY_PUSH);
  if (method === "POST" && onlyReads) return "pass";
  const title = t`Push to this repository on ${host}, as you?`;
  const scope = { key: `push ${repository}`, what: t`pushes to it` };
  return { ask: { title, text: [repository, ...updatesIn(body)].join("\n"), scope } };
}
