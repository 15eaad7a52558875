import { tell } from "@paddock/cli";
import { type SetAside, setAsideNotices } from "@paddock/planted";

/** False where something is still armed. */
export function tellSetAside(result: SetAside | undefined, wasInterrupted = false): boolean {
  if (result) tell(setAsideNotices(result, "confine --accept", wasInterrupted));
  return !result?.failures.length;
}
