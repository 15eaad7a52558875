import { t } from "@paddock/cli";
import type { TunnelState } from "./state.ts";

/** How a tunnel stands, in the user's language. */
export function describeState({ state, problem = "" }: TunnelState): string {
  return {
    open: t`open`,
    opening: t`being opened`,
    waiting: t`waits for the VM to run`,
    failed: t`failed: ${problem}`,
    off: t`not forwarded`,
  }[state];
}

export const describeTunnel = (tunnel: TunnelState): string => `${tunnel.vm}: ${tunnel.rule}: ${describeState(tunnel)}`;
