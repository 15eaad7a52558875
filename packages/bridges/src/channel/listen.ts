import { closeSync } from "node:fs";
import { checked, isMac, koffi, native, O_CLOEXEC } from "@paddock/sys";

const socket = native("int socket(int, int, int)");
const bind = native("int bind(int, void *, int)");
const listen = native("int listen(int, int)");
const [AF_UNIX, SOCK_STREAM, BACKLOG] = [1, 1, 64];

export type Address = { fd: number } | { path: string };

/**
 * Makes a listening socket, and calls `serve` once a client waits there. Most runs never have one, and so never
 * load node:net. Returns the way to close a socket that `serve` has not taken over.
 */
export async function listenLazily(path: string, serve: (address: Address) => Promise<void>): Promise<() => void> {
  // macOS cannot make a socket that is closed on exec in one call.
  if (isMac) return serve({ path }).then(() => () => {});
  const fd = checked(socket(AF_UNIX, SOCK_STREAM | O_CLOEXEC, 0), "socket");
  const address = Buffer.from(`\x01\0${path}\0`);
  checked(bind(fd, address, address.length), "bind", path);
  checked(listen(fd, BACKLOG), "listen", path);
  let isTaken = false;
  const watch = koffi().node.poll(fd, { readable: true }, () => {
    isTaken = true;
    watch.close();
    void serve({ fd });
  });
  return () => {
    if (isTaken) return;
    watch.close();
    closeSync(fd);
  };
}
