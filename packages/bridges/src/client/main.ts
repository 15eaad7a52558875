// What every shim runs, inside the sandbox. The first argument is the shim's name.
import { createReadStream, existsSync } from "node:fs";
import { connect } from "node:net";
import { basename } from "node:path";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";
import { tunnel } from "../tunnel.ts";
import { call, readAll } from "./call.ts";
import { useClipboard } from "./clipboard.ts";
import { CLIPBOARD_COMMANDS } from "./clipboard-arguments.ts";

async function view(file = "-"): Promise<void> {
  await call("view", basename(file), await readAll([file === "-" ? process.stdin : createReadStream(file)]));
}

async function open(target: string | undefined): Promise<void> {
  if (!target) throw new Error("give an http or https address");
  const file = target.startsWith("file://") ? fileURLToPath(target) : target;
  if (/\.html?$/i.test(file) && existsSync(file)) await view(file);
  else await call("open", target);
}

/** ssh's ProxyCommand under a narrowed network. */
async function relay(host = "", port = "22"): Promise<void> {
  const proxy = new URL(process.env.HTTPS_PROXY ?? "");
  const socket = connect(Number(proxy.port), proxy.hostname).setNoDelay().on("error", fail);
  await tunnel(socket, host, Number(port), proxy.username && decodeURIComponent(`${proxy.username}:${proxy.password}`));
  process.stdin.pipe(socket).pipe(process.stdout);
  socket.on("close", () => process.stdin.destroy());
}

const [name = "", ...args] = process.argv.slice(2);

async function main(): Promise<unknown> {
  const readJob = CLIPBOARD_COMMANDS[name];
  if (readJob) return process.stdout.write(await useClipboard(readJob(args, !isatty(0))));
  if (name === "paddock-connect") return relay(...args);
  return name === "paddock-view" ? view(args[0]) : open(args.find((word) => !word.startsWith("-")));
}

function fail(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") process.stderr.write(`${name}: ${error.message}\n`);
  process.exit(1);
}

process.stdout.on("error", fail);
main().catch(fail);
