import { spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as http from "node:http";
import { connect, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { isRoot } from "../fixtures/needs.ts";
import { certificateIn, listening, site } from "../proxy/servers.ts";

export const SSHD = "/usr/sbin/sshd";

export async function makeKey(world, name: string, passphrase = "") {
  const path = join(world.home.path, ".ssh", name);
  await world.home.run("mkdir", "-p", ".ssh");
  await world.run("ssh-keygen", "-q", "-t", "ed25519", "-N", passphrase, "-C", name, "-f", path);
  return { path, line: fs.readFileSync(`${path}.pub`, "utf8").trim() };
}

/** A server with a bare repository that lets one key in. The user knows it as `forge`. */
export async function startForge(world, key) {
  const identity = await makeKey(world, "server");
  world.write({
    authorized: key.line,
    sshd_config: `HostKey ${identity.path}\nAuthorizedKeysFile ${world.path}/authorized\nStrictModes no\nPermitUserRC no\nSetEnv HOME=${world.path}\n`,
  });
  await world.git("init", "-q", "--bare", "remote.git");
  // Root's sshd insists on this folder, which otherwise its service makes.
  if (isRoot) fs.mkdirSync("/run/sshd", { recursive: true });
  const serve = (socket) => {
    spawn(SSHD, ["-i", "-e", "-f", join(world.path, "sshd_config")], { stdio: [socket, socket, "ignore"] });
    socket.destroy();
  };
  const port = await listening(createServer({ pauseOnConnect: true }, serve));
  world.home.write({
    ".ssh/known_hosts": `[127.0.0.1]:${port} ${identity.line}\n`,
    ".ssh/config": `Host forge\r\n  HostName 127.0.0.1\r\n  Port=${port}\r\n  User ${userInfo().username}\r\n  IdentitiesOnly yes\r\n`,
  });
  return { port, url: `forge:${world.path}/remote.git`, remote: world.at("remote.git") };
}

export const TOKEN = "gho_theRealOne0123456789";
const LOGINS = [`token ${TOKEN}`, `Basic ${btoa(`x-access-token:${TOKEN}`)}`];

function serveGit(world, { url, method, headers, body }, response) {
  const [PATH_INFO, QUERY_STRING = ""] = url.split("?");
  const request = {
    PATH_INFO,
    QUERY_STRING,
    REQUEST_METHOD: method,
    CONTENT_TYPE: headers["content-type"],
    REMOTE_USER: "user",
  };
  const env = { ...world.env, ...request, GIT_PROJECT_ROOT: world.path, GIT_HTTP_EXPORT_ALL: "1" };
  const { stdout } = spawnSync("git", ["http-backend"], { env, input: body, maxBuffer: 2 ** 26 });
  const end = stdout.indexOf("\r\n\r\n");
  response
    .setHeader("content-type", /content-type: (.*)/i.exec(stdout.subarray(0, end))[1])
    .end(stdout.subarray(end + 4));
}

/** A stand-in for GitHub. The host's upstream proxy leads every name to it, so that none is looked up. */
export async function startGitHub(world) {
  const identity = certificateIn(world.path, "DNS:github.com,DNS:api.github.com");
  const { port, requests } = await site((request, response) => {
    if (!LOGINS.includes(request.headers.authorization))
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    if (request.headers.host === "github.com") return serveGit(world, request, response);
    response.setHeader("content-type", "application/json").end('{"data": {}, "login": "someone"}');
  }, identity);
  const upstream = http.createServer().on("connect", (_, client) => {
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(client);
  });
  const proxy = `http://127.0.0.1:${await listening(upstream)}`;
  Object.assign(world.env, {
    HTTPS_PROXY: proxy,
    HTTP_PROXY: proxy,
    NODE_EXTRA_CA_CERTS: identity.path,
    GH_NO_UPDATE_NOTIFIER: "1",
  });
  world.home.write({ ".config/gh/hosts.yml": `github.com:\n  oauth_token: ${TOKEN}\n  user: someone\n` });
  return () =>
    requests
      .filter(({ headers }) => LOGINS.includes(headers.authorization))
      .map(({ method, url }) => `${method} ${url}`);
}

/** A program that logs in: it waits for a code, redirects to a page of its own, and stays until `done` is there. */
export const LOGIN = `const [address, port] = process.argv.slice(2), fs = require("fs");
require("http").createServer((request, response) => {
  if (request.url !== "/favicon.ico") console.log(request.url, request.headers.cookie ?? "no cookie");
  if (request.url.startsWith("/back")) response.writeHead(302, { location: "/welcome" });
  response.end("the sandbox's own page");
}).listen(port, "localhost", () => {
  const query = new URLSearchParams({ state: "s1", redirect_uri: "http://localhost:" + port + "/back" });
  require("child_process").spawn(process.env.BROWSER, [address + "?" + query], { stdio: "inherit" })
    .on("exit", (code) => code && process.exit(code));
  setInterval(() => fs.existsSync("done") && process.exit(), 25);
});`;

/** A site that lets everyone log in at once. */
export const startProvider = () =>
  site((request, response) => {
    const query = new URL(request.url, "http://localhost").searchParams;
    response
      .writeHead(302, {
        "set-cookie": "host=private",
        location: `${query.get("redirect_uri")}?code=c0de&state=${query.get("state")}`,
      })
      .end();
  });
