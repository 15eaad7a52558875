import type { Grant } from "./grants.ts";
import type { Net } from "./net-words.ts";
import type { Workplace } from "./workplace.ts";

function network(net: Net): string {
  if (net === "open") return "The network is open.";
  if (net.length === 0) return "There is no network.";
  const hosts = net.map((word) => (word === "agent" ? "your model's servers" : word)).join(", ");
  return `The network is closed but for these, through the proxy in $HTTPS_PROXY: ${hosts}.`;
}

/** What a known agent is told, so that it asks the user instead of spending its turns on a closed door. */
export function instructions(place: Workplace, grants: readonly Grant[], net: Net): string {
  const listed = (label: string, access: Grant["access"]) => {
    const paths = grants.filter((grant) => grant.access === access).map(({ path }) => JSON.stringify(path));
    return paths.length > 0 ? [`${label}: ${paths.join(", ")}.`] : [];
  };
  const where = place.isFork
    ? "a private copy of the user's project, whose changes they review as a patch"
    : "in place";
  return [
    `The user started you with confine, a sandbox that the kernel enforces. You work in ${JSON.stringify(place.folder)}, ${where}.`,
    "You can write there, in $HOME (which is yours, not the user's) and in the temporary folder.",
    network(net),
    ...(place.repository?.gitDir === place.repository?.commonDir
      ? []
      : ["Git can commit here, but not delete refs: ignore its errors about packed-refs.lock."]),
    ...listed("Also writable", "write"),
    ...listed("Also readable", "read"),
    ...listed("Open sockets", "socket"),
    "Closed on purpose: the user's other files, their keys and tokens, ignored secret files such as .env, sudo,",
    "other processes, and the host's UNIX sockets (Docker, D-Bus, ssh-agent). Installed toolchains are read-only.",
    "Git hooks, git settings that run programs, and changes to your own hooks and settings are set aside when you exit.",
    "Do not try to get around any of this. If the task needs something closed, say what, so that the user can start",
    "confine again with -r PATH, -w PATH, -e VARIABLE, --socket PATH or --net HOST.",
  ].join("\n");
}
