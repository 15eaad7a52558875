import { createReadStream } from "node:fs";
import { TEXT, TEXT_NAMES } from "../clipboard/types.ts";
import { call, readAll } from "./call.ts";
import type { ClipboardJob } from "./clipboard-arguments.ts";

const NEWLINE = 10;

/** As wl-copy does, where no type is named. */
function typeOf(data: Buffer): string {
  const start = data.toString("latin1", 0, 8);
  const starts = { "image/png": "\x89PNG", "image/jpeg": "\xff\xd8\xff", "image/gif": "GIF89a" };
  return Object.entries(starts).find(([, magic]) => start.startsWith(magic))?.[0] ?? TEXT;
}

const withoutNewline = (data: Buffer): Buffer => (data.at(-1) === NEWLINE ? data.subarray(0, -1) : data);

/** Resolves to what the command prints. */
export async function useClipboard(job: ClipboardJob): Promise<Buffer | string> {
  if (job.kind === "version") return "Paddock's clipboard bridge\n";
  if (job.kind === "types") {
    const types = (await call("types")).toString().split("\n").filter(Boolean);
    return types.flatMap((type) => (type === TEXT ? TEXT_NAMES : type)).reduce((all, type) => `${all}${type}\n`, "");
  }
  if (job.kind === "paste") {
    const data = await call("paste", job.type);
    if (job.newline === "drop") return withoutNewline(data);
    const isText = !job.type.startsWith("image") && typeOf(data) === TEXT;
    return job.newline && isText ? Buffer.concat([data, Buffer.of(NEWLINE)]) : data;
  }
  const sources = function* () {
    for (const file of job.files?.length ? job.files : ["-"])
      yield file === "-" ? process.stdin : createReadStream(file);
  };
  const data = job.words ? Buffer.from(job.words.join(" ")) : await readAll(sources());
  await call("copy", job.type ?? typeOf(data), job.newline ? withoutNewline(data) : data);
  return job.echoes ? data : "";
}
