import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellWord } from "@paddock/cli";
import { isPermitted, type Login, wordsOf } from "./keychain-requests.ts";

interface Answer {
  status: number;
  stdout: string;
  stderr: string;
}

const LARGEST_REQUEST = 2 ** 19;
/** `security -i` cuts a line at 4096 bytes, and takes the rest for another command. */
const LONGEST_LINE = 4000;
const REFUSAL: Answer = { status: 1, stdout: "", stderr: "security: confine keeps the Keychain closed\n" };

/** Runs in the sandbox, as `security`. */
const CLIENT = `
  const [socket, ...args] = process.argv.slice(1);
  const line = args[0] === "-i" ? fs.readFileSync(0, "utf8") : undefined;
  require("stream/consumers").json(net.connect(socket).end(JSON.stringify({ args, line }))).then((answer) => {
    process.stdout.write(answer.stdout);
    process.stderr.write(answer.stderr);
    process.exitCode = answer.status;
  });`;

function answerTo(request: string, security: string, login: Login): Answer {
  const { spawnSync }: typeof import("node:child_process") = require("node:child_process");
  const { args, line } = JSON.parse(request);
  const words: string[] = line === undefined ? Array.from(args, String) : wordsOf(line);
  if (!isPermitted(words, login)) return REFUSAL;
  // Other users can see arguments, so a secret goes by standard input where it fits.
  const input = `${words.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ")}\n`;
  const isPiped = words.includes("-X") && input.length <= LONGEST_LINE;
  const options = { input: isPiped ? input : "", cwd: "/", encoding: "utf8", timeout: 60_000 } as const;
  const { status, stdout, stderr } = spawnSync(security, isPiped ? ["-i"] : words, options);
  return { status: status ?? 1, stdout: stdout ?? "", stderr: stderr ?? "" };
}

/**
 * Seatbelt can open the Keychain only as a whole, with every token that git or gh keeps there. So it stays closed, and
 * `folder` gets a `security` that asks confine. Nothing is copied, since a refresh token works only once.
 * Returns the way to stop.
 */
export function serveLogin(folder: string, security: string, login: Login): () => void {
  const { createServer }: typeof import("node:net") = require("node:net");
  const socket = join(folder, "keychain");
  const client = `${shellWord(process.execPath)} -e '${CLIENT}' -- ${shellWord(socket)}`;
  mkdirSync(folder);
  writeFileSync(join(folder, "security"), `#!/bin/sh\nNODE_OPTIONS= exec ${client} "$@"\n`, { mode: 0o700 });
  const server = createServer({ allowHalfOpen: true }, (connection) => {
    let request = "";
    connection.setEncoding("utf8").unref();
    connection.on("error", () => {});
    connection.on("data", (text) => {
      request += text;
      if (request.length > LARGEST_REQUEST) connection.destroy();
    });
    connection.on("end", () => {
      try {
        connection.end(JSON.stringify(answerTo(request, security, login)));
      } catch {
        // The request is the sandbox's, and may be anything.
        connection.destroy();
      }
    });
  });
  server.maxConnections = 64;
  // Without the socket the client fails, and says why.
  server.on("error", () => {}).listen(socket);
  return () => server.close();
}
