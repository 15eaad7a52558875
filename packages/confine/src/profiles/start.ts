import {
  type Agent,
  agentOf,
  allAgents,
  folderPath,
  type Profile,
  profileVariables,
  quietVariables,
  type StartOptions,
} from "@paddock/agents";
import { UsageError } from "@paddock/cli";
import type { Grant } from "../grants.ts";
import type { Host } from "../host.ts";
import { instructions } from "../instructions.ts";
import type { Request } from "../request.ts";
import { movedInto } from "../variables.ts";
import type { Workplace } from "../workplace.ts";

/** A profile that may still have to be made. */
export type ProfilePlace = Pick<Profile, "name" | "path" | "home">;

/** The agents' folders, as the user has them. */
export const agentFolders = ({ home, env }: Host) =>
  allAgents().flatMap((agent) =>
    agent.folders.map((folder) => ({ agent, folder, named: folderPath(folder, home, env) })),
  );

/** What agents are told through variables, even when they are started from a shell or a script. */
export function agentVariables(
  host: Host,
  grants: readonly Grant[],
  agent?: Agent,
  profile?: ProfilePlace,
): Record<string, string> {
  const opened =
    grants.length === 0 ? [] : agentFolders(host).filter(({ named }) => grants.some((grant) => grant.named === named));
  const agents = [...opened.map((found) => found.agent), ...(agent ? [agent] : [])];
  return Object.assign({}, ...agents.map(quietVariables), agent && profile && profileVariables(agent, profile.home));
}

/** A profile takes the place of the user's own settings, so the agent would not see those. */
export function refuseBoth(host: Host, grants: readonly Grant[], agent: Agent, profile: ProfilePlace): void {
  const [own] = agent.folders.map((folder) => folderPath(folder, host.home, host.env));
  const grant = grants.find(({ named }) => named === own);
  if (grant) throw new UsageError(grant.reason, `does not go with the profile ${profile.name}, which takes its place`);
}

/** What `startOf` needs, where the command is an agent. */
export function agentStart(request: Request, place: Workplace, grants: readonly Grant[], env: Record<string, string>) {
  const { command, isYolo } = request;
  if (!agentOf(command)) {
    if (request.typed.yolo)
      throw new UsageError("--yolo", `${command[0]} is no known agent`, "give it its own option for that");
    return undefined;
  }
  const options: StartOptions = { isYolo, instructions: instructions(place, grants, request.net), folder: "", env };
  return { command: command.with(0, movedInto(place.folder, place.source, command[0] ?? "")), options };
}
