import { Failure, formatSize, t } from "@paddock/cli";
import { LARGEST_BODY } from "../channel/messages.ts";
import type { Handler } from "../channel/serve.ts";
import { exitOf, outputOf, startProgram } from "../programs.ts";
import { rateLimit } from "../rate.ts";
import type { Session } from "../session.ts";
import { findClipboard } from "./host-clipboard.ts";
import { carriedType, TEXT } from "./types.ts";

const MOST_A_MINUTE = 300;
const PREVIEW_BYTES = 8192;

function typeNamed(name: string): string {
  const type = carriedType(name);
  if (!type) throw new Failure("", t`only plain text and images cross the clipboard bridge`);
  return type;
}

export function clipboardBridge(session: Session): Record<"types" | "paste" | "copy", Handler> {
  const { options } = session;
  const { ask_to_read = true, ask_to_write = true } = options.settings?.clipboard ?? {};
  const host = findClipboard(options);
  if (!host) throw new Failure("", t`the host has no clipboard: it needs a desktop, and wl-clipboard or xclip`);
  const spend = rateLimit(MOST_A_MINUTE);
  let turn: Promise<unknown> = Promise.resolve();

  /** One host program at a time, whatever the number of clients. */
  function inTurn<T>(job: () => Promise<T>): Promise<T> {
    spend();
    const result = turn.then(job);
    turn = result.catch(() => {});
    return result;
  }

  const listTypes = async (): Promise<string[]> => {
    const lines = (await outputOf(options, host.list))?.toString().split("\n") ?? [];
    return [...new Set(lines.flatMap((line) => carriedType(line) ?? []))];
  };

  return {
    // Agents look for an image at each paste. To know that there is one tells them nothing of it.
    types: async () => Buffer.from((await inTurn(listTypes)).join("\n")),

    async paste(call) {
      const wanted = ["", "image"].includes(call.subject) ? undefined : typeNamed(call.subject);
      // It is read before the question, so that a yes is not for whatever the user copies in the meantime.
      const [type, contents] = await inTurn(async () => {
        const types = await listTypes();
        const found = [wanted ?? TEXT, ...(wanted ? [] : types)].find(
          (each) => types.includes(each) && each.startsWith(wanted ?? call.subject),
        );
        return [found, found ? await outputOf(options, host.read(found), LARGEST_BODY) : undefined] as const;
      });
      if (!type || !contents) throw new Failure("", t`the clipboard holds nothing of that type`);
      call.hold(contents.length);
      const title = t`Let the sandbox read your clipboard (${formatSize(contents.length)} of ${type})?`;
      if (ask_to_read) await session.insist({ title, scope: { key: "paste", what: t`all reading` } }, call);
      return contents;
    },

    async copy(call) {
      const type = typeNamed(call.subject);
      const title = t`Let the sandbox put ${formatSize(call.body.length)} of ${type} on your clipboard?`;
      const text = type === TEXT ? call.body.toString("utf8", 0, PREVIEW_BYTES) : "";
      if (ask_to_write) await session.insist({ title, text, scope: { key: "copy", what: t`all writing` } }, call);
      const status = await inTurn(() => {
        const child = startProgram(options, host.write(type), { stdin: "pipe" });
        child.stdin?.end(call.body);
        return exitOf(child).finally(session.atEnd(() => child.kill()));
      });
      if (status !== 0) throw new Failure("", t`the host's clipboard did not take it`);
      return undefined;
    },
  };
}
