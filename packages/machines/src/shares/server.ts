import type { Share } from "../driver.ts";
import type { Ids } from "../guest-user.ts";
import { CHANGING } from "./changing.ts";
import { errorReply, parseRequest, reply } from "./fuse.ts";
import { OpenFiles } from "./open-files.ts";
import { READING } from "./reading.ts";
import type { Serving } from "./serving.ts";
import { Tree } from "./tree.ts";
import { changeNoter } from "./unattended.ts";

export interface FileServer {
  /** Takes one FUSE request, in which nothing is trusted. */
  handle(bytes: Buffer): void;
  close(): void;
}

/** Serves one share to a guest's kernel. */
export function serveShare(
  share: Share,
  owner: Ids,
  send: (message: Buffer[]) => void,
  onUnattendedChange: () => void,
): FileServer {
  const { source, isReadOnly } = share;
  const tree = new Tree(share, changeNoter(source, onUnattendedChange));
  const serving: Serving = { tree, files: new OpenFiles(tree), source, isReadOnly, owner, send };
  const operations = isReadOnly ? READING : { ...READING, ...CHANGING };
  return {
    handle(bytes) {
      const request = parseRequest(bytes);
      const { opcode, unique } = request;
      const operation = operations[opcode];
      if (!operation) return send(errorReply(unique, opcode in CHANGING ? "EROFS" : "ENOSYS"));
      const succeed = (body: Buffer): void => send(reply(unique, body));
      const fail = (error: unknown): void => send(errorReply(unique, (error as NodeJS.ErrnoException).code));
      try {
        const body = operation(serving, request);
        if (body instanceof Promise) body.then(succeed, fail);
        else if (body) succeed(body);
      } catch (error) {
        fail(error);
      }
    },
    close: () => serving.files.close(),
  };
}
