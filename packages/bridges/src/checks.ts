import { t } from "@paddock/cli";
import { chooseDialog } from "./approval/dialog.ts";
import type { Allowed } from "./names.ts";
import type { Desk } from "./options.ts";

export interface BridgeCheck {
  name: string;
  /** "absent" is what does not work here and was not asked for. */
  verdict: "ok" | "absent" | "FAILED";
  /** What was found, or what to do. It holds no secret. */
  detail: string;
}

export async function checkBridges(desk: Desk, _allowed: Allowed): Promise<BridgeCheck[]> {
  return [{ name: "approvals", verdict: "ok", detail: chooseDialog(desk) ?? t`through \`confine --approve\`` }];
}
