import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer, request as forward } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { debianMirror } from "../fixtures/container-image.ts";
import { writeFiles } from "../fixtures/files.ts";
import { certificateIn } from "../proxy/servers.ts";

/** No name server knows it, so only the mirror, as a proxy, can lead there. */
export const MIRROR = "http://mirror.test";

export const registry = (): string => execFileSync("npm", ["config", "get", "registry"], { encoding: "utf8" }).trim();

export const sha256 = (data: Buffer | string): string => createHash("sha256").update(data).digest("hex");

export const script = (body: string) => `#!/bin/sh\n${body}\n`;

function inScratch<T>(files, action: (folder: string) => T): T {
  const folder = fs.mkdtempSync(join(tmpdir(), "paddock-pack-"));
  try {
    writeFiles(folder, files);
    return action(folder);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/** What a shell command prints in a folder of these files, all of them executable. */
export const packed = (files, command = "tar -cz *"): Buffer =>
  inScratch(files, (cwd) => execFileSync("sh", ["-ec", `chmod -R +x .; ${command}`], { cwd, maxBuffer: 2 ** 30 }));

async function answerAsGit(site: string, url: URL, request, response): Promise<void> {
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: site,
    GIT_HTTP_EXPORT_ALL: "1",
    PATH_INFO: url.pathname,
    QUERY_STRING: url.search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
  };
  const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
  request.pipe(backend.stdin.on("error", () => {}));
  const output = await buffer(backend.stdout);
  const head = output.subarray(0, output.indexOf("\r\n\r\n")).toString();
  response.writeHead(Number(/^Status: (\d+)/m.exec(head)?.[1] ?? 200), {
    "content-type": /^Content-Type: (.*)/m.exec(head)?.[1].trim() ?? "text/plain",
  });
  response.end(output.subarray(head.length + 4));
}

/**
 * An HTTP proxy on loopback. It serves `MIRROR` from a folder, passes on what is meant for this machine's own npm
 * registry and Debian mirror, and refuses all else.
 */
export async function serveMirror() {
  const site = fs.mkdtempSync(join(tmpdir(), "paddock-mirror-"));
  const passedOn = [registry(), debianMirror()].map((url) => new URL(url).hostname);
  const requests: string[] = [];
  const logins = new Set<string>();
  /** By path: what answers in place of the file. */
  const routes = new Map<string, (request, response) => unknown>();

  const stall = { after: Infinity, onStall(_connection) {} };

  const server = createServer((request, response) => {
    const url = new URL(request.url, MIRROR);
    logins.add(atob(request.headers["proxy-authorization"]?.slice("Basic ".length) ?? ""));
    if (passedOn.includes(url.hostname)) {
      const { "proxy-authorization": _, ...headers } = request.headers;
      const onward = forward(url, { headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      return void onward.on("error", () => response.destroy()).end();
    }
    if (url.origin !== MIRROR) return void response.writeHead(403).end();
    requests.push(url.pathname);
    const route = [...routes].find(([path]) => url.pathname.startsWith(path))?.[1];
    if (route) return void route(request, response);
    if (url.pathname.includes(".git/")) return void answerAsGit(site, url, request, response);
    const path = join(site, decodeURIComponent(url.pathname).replace(/\/$/, "/index.html"));
    if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile()) return void response.writeHead(404).end();
    fs.createReadStream(path).pipe(
      response.writeHead(200, path.endsWith(".html") ? { "content-type": "text/html" } : {}),
    );
  });
  server.on("connect", (request, socket) => {
    const [host, port] = request.url.split(":");
    socket.on("error", () => {});
    if (host !== "mirror.test" && !passedOn.includes(host)) return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    const own = port === "443" ? secure : server;
    const far = host === "mirror.test" ? connect(own.address().port, "127.0.0.1") : connect(Number(port), host);
    far.on("data", () => far.bytesRead > stall.after && stall.onStall(far.unpipe(socket).pause()));
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.on("close", () => far.destroy());
    socket.pipe(far.on("error", () => socket.destroy())).pipe(socket);
  });
  const identity = certificateIn(site, "DNS:mirror.test");
  const secure = createSecureServer(identity, (request, response) => server.emit("request", request, response));
  for (const one of [server, secure]) await once(one.listen(0, "127.0.0.1"), "listening");

  const put = (path: string, contents: Buffer | string) => {
    fs.mkdirSync(dirname(join(site, path)), { recursive: true });
    fs.writeFileSync(join(site, path), contents);
  };
  return {
    port: server.address().port,
    requests,
    logins,
    routes,
    put,
    /** For `https://mirror.test`. */
    certificate: identity.cert.toString(),
    /** Resolves once a download from the registry has stopped for good, after so many bytes. */
    stallAfter: (after: number) =>
      new Promise((onStall) => Object.assign(stall, { after, onStall })).then(() =>
        Object.assign(stall, { after: Infinity }),
      ),
    /** Commits files to a repository under /github, and tags the commit. */
    commit(repository: string, files, ...tags: string[]) {
      const cwd = join(site, "github", `${repository}.git`);
      writeFiles(cwd, files);
      const git = "git -c user.name=Test -c user.email=test@example.invalid";
      const commands = `chmod -R +x *; git init -q; git add -A; ${git} commit -q --allow-empty -m Release; for tag; do git tag "$tag"; done`;
      execFileSync("sh", ["-ec", commands, "sh", ...tags], { cwd, env: { PATH: process.env.PATH }, stdio: "ignore" });
    },
    close() {
      for (const one of [server, secure]) one.close().closeAllConnections();
      fs.rmSync(site, { recursive: true });
    },
  };
}
