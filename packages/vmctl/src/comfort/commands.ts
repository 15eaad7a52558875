import { type Part, t } from "@paddock/cli";
import { handledBy } from "../handler.ts";

export const aliases = {
  summary: t`write short commands such as claude-vm`,
  usage: ["[--to DIR] [--remove] [AGENT...]"],
  options: {
    to: { value: "DIR", complete: "folder", help: t`where they go (default: ~/.local/bin)` },
    remove: { help: t`remove them instead` },
  },
  operands: [],
} as const satisfies Part;

export const comfortCommands = {
  aliases: handledBy(aliases, async () => (await import("./aliases.ts")).aliases),
};
