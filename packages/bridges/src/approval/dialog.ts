import { text } from "node:stream/consumers";
import { t } from "@paddock/cli";
import { isMac } from "@paddock/sys";
import type { DIALOGS } from "../names.ts";
import type { Desk } from "../options.ts";
import { findTrustedProgram, log, startProgram } from "../programs.ts";
import { type Answer, linesOf, type Shown } from "./question.ts";

type Dialog = (typeof DIALOGS)[number];
type Buttons = [Answer, string][];

export const hasDesktop = (): boolean =>
  isMac ? !process.env.SSH_CONNECTION : Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

export function chooseDialog(desk: Desk): Dialog | undefined {
  const wanted = desk.settings?.ask?.dialog;
  if (wanted === "none" || !hasDesktop()) return undefined;
  const isKde = /kde/i.test(process.env.XDG_CURRENT_DESKTOP ?? "");
  const usual: Dialog[] = isMac ? ["osascript"] : isKde ? ["kdialog", "zenity"] : ["zenity", "kdialog"];
  return (wanted ? [wanted] : usual).find((name) => findTrustedProgram(desk, name));
}

/** No comes first: it has the focus, so a key that was meant for another window refuses. */
const buttonsOf = ({ hold }: Shown): Buttons => [
  ["no", t`Refuse`],
  ["yes", t`Allow once`],
  ...(hold ? ([["hold", hold]] as Buttons) : []),
];

/** kdialog reads backslashes, and then markup. */
const asMarkup = (plain: string): string => plain.replace(/[&<>\\\n]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const APPLESCRIPT = `on run argv
  activate
  set labels to rest of argv
  button returned of (display dialog (item 1 of argv) with title "Paddock" buttons labels default button 1 with icon caution)
end run`;

/** Each program prints the label of the button that was pressed. */
export function dialogCommand(dialog: Dialog, shown: Shown): string[] {
  const lines = linesOf(shown);
  const labels = buttonsOf(shown).map(([, label]) => label);
  if (dialog === "osascript") return [dialog, "-e", APPLESCRIPT, "--", lines.join("\n"), ...labels];
  if (dialog === "kdialog") {
    const choices = labels.flatMap((label, at) => [label, label, at === 0 ? "on" : "off"]);
    return [
      dialog,
      "--title",
      "Paddock",
      "--radiolist",
      `<pre align=left>${lines.map(asMarkup).join("<br>")}</pre>`,
      ...choices,
    ];
  }
  const buttons = labels.map((label) => `--extra-button=${label}`);
  const plain = ["--no-markup", "--no-wrap", `--text=${lines.join("\n")}`];
  return [dialog, "--question", "--title=Paddock", "--switch", ...buttons, ...plain];
}

/** The user's answer, or undefined where no window could be shown. Closing the window is a no. */
export async function showDialog(desk: Desk, dialog: Dialog, shown: Shown, signal: AbortSignal) {
  const child = startProgram(desk, dialogCommand(dialog, shown), { stdout: "pipe", stderr: "pipe", isTied: true });
  signal.addEventListener("abort", () => child.kill());
  const [pressed = "", noise = ""] = await Promise.all(
    [child.stdout, child.stderr].map((from) => (from ? text(from) : "")),
  );
  if (noise.trim()) log(`${dialog}: ${noise.trim()}`);
  const answer = buttonsOf(shown).find(([, label]) => label === pressed.trim())?.[0];
  // They end with the same status whether the window was closed or never opened.
  return answer ?? (/(open|connect to) display|user interaction/i.test(noise) ? undefined : "no");
}
