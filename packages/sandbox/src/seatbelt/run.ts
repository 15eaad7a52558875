import * as fs from "node:fs";
import { join } from "node:path";
import { type Ending, Failure, isTerminal, runChild } from "@paddock/cli";
import { native, uniqueName } from "@paddock/sys";
import { withFolders } from "../plan/sandbox-plan.ts";
import type { Policy, Rule } from "../policy.ts";
import { decidingRule } from "../rules.ts";
import { withScratch } from "../scratch.ts";
import { hostSocketRules } from "./host-sockets.ts";
import { serveLogin } from "./keychain.ts";
import { loginOf } from "./keychain-requests.ts";
import type { Mac } from "./mac.ts";
import { profileFor } from "./profile.ts";
import { sweep } from "./sweep.ts";

const ttyname = native<string | null>("const char *ttyname(int)");

/** Tells confine that the sandbox stands, since a failure of sandbox-exec is a status like any of the command's. */
const ANNOUNCE = 'printf . >&3 && exec "$@" 3>&-';

/** The host's temporary folders stay closed. zsh, Claude Code and Apple's tools each need telling in their own way. */
function withTemporary(policy: Policy, path: string): Policy {
  const env = withFolders(policy, {
    TMPDIR: path,
    TMUX_TMPDIR: path,
    CLAUDE_CODE_TMPDIR: path,
    TMPPREFIX: join(path, "zsh"),
    xcrun_db: join(path, "xcrun_db"),
    CLANG_MODULE_CACHE_PATH: join(path, "clang"),
  });
  return { ...policy, env, rules: [...policy.rules, { path, access: "write", reason: "temporary files" }] };
}

function withKeychainClient(policy: Policy, folder: string): Policy {
  const reason = "the agent's login";
  const isNodeOpen = (decidingRule(policy, process.execPath)?.access ?? "hidden") !== "hidden";
  const rules: Rule[] = [
    ...[folder, ...(isNodeOpen ? [] : [process.execPath])].map((path): Rule => ({ path, access: "read", reason })),
    { path: join(folder, "keychain"), access: "socket", reason },
  ];
  const PATH = `${folder}:${policy.env.PATH ?? "/usr/bin:/bin"}`;
  return { ...policy, rules: [...policy.rules, ...rules], env: { ...policy.env, PATH } };
}

async function start(mac: Mac, policy: Policy, scratch: string): Promise<Ending> {
  const badge = `confine.${uniqueName()}`;
  const terminals = [...new Set([0, 1, 2].filter(isTerminal).flatMap((fd) => ttyname(fd) ?? []))];
  const rules = [...policy.rules, ...hostSocketRules(mac.netstat, policy)];
  const { text, parameters } = profileFor({ ...policy, rules }, { badge, terminals });
  const profile = join(scratch, "profile.sb");
  fs.writeFileSync(profile, text);
  const argv = [
    ...[mac.sandboxExec, "-f", profile],
    ...Object.entries(parameters).flatMap(([name, value]) => ["-D", `${name}=${value}`]),
    ...["--", "/bin/sh", "-c", ANNOUNCE, "confine", ...policy.command],
  ];
  const announcement = fs.openSync(join(scratch, "announcement"), "wx");
  try {
    // System Integrity Protection keeps the command's DYLD_ variables from acting on sandbox-exec.
    const options = { cwd: policy.cwd, env: policy.env, stdio: [0, 1, 2, announcement] };
    const ending = await runChild(argv, options, () => sweep(mac, badge));
    if ("signal" in ending || fs.fstatSync(announcement).size > 0) return ending;
    throw new Failure(
      "sandbox",
      `cannot be set up: sandbox-exec ended with status ${ending.code}`,
      "use a virtual machine",
    );
  } finally {
    fs.closeSync(announcement);
  }
}

/** Runs the policy's command under Seatbelt, and resolves once no process of the run is left. */
export const runUnderSeatbelt = (mac: Mac, given: Policy): Promise<Ending> =>
  withScratch(async (scratch) => {
    const [temporary, client] = [join(scratch, "tmp"), join(scratch, "bin")];
    fs.mkdirSync(temporary);
    const policy = withTemporary(given, temporary);
    const login = loginOf(given, process.env);
    const stopServing = login && serveLogin(client, mac.security, login);
    return start(mac, login ? withKeychainClient(policy, client) : policy, scratch).finally(stopServing);
  });
