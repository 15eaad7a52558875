import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";

const PACKAGES = {
  greeting: { manifest: {}, files: { "index.js": 'module.exports = "hello";' } },
  greeter: {
    manifest: {
      dependencies: { greeting: "1.0.0" },
      bin: { greet: "greet.js" },
      scripts: { postinstall: "echo '\"world\"' > whom.json" },
    },
    files: { "greet.js": '#!/usr/bin/env node\nconsole.log(require("greeting"), require("./whom.json"));' },
  },
};

/** An npm registry on loopback, with a command that has a dependency and an install script. */
export async function serveRegistry(place) {
  const bodies = new Map();
  const downloads: string[] = [];
  const server = createServer(({ url }, response) => {
    if (url.endsWith(".tgz")) downloads.push(url);
    response.writeHead(bodies.has(url) ? 200 : 404).end(bodies.get(url) ?? "{}");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  for (const [name, { manifest, files }] of Object.entries(PACKAGES)) {
    const whole = { name, version: "1.0.0", ...manifest };
    place.at(`${name}/package`).write({ ...files, "package.json": JSON.stringify(whole) });
    await place.at(name).run("tar", "czf", "package.tgz", "package");
    const tarball = fs.readFileSync(`${place.path}/${name}/package.tgz`);
    const path = `/${name}/-/${name}-1.0.0.tgz`;
    const dist = { tarball: url + path, integrity: `sha512-${createHash("sha512").update(tarball).digest("base64")}` };
    bodies.set(path, tarball);
    bodies.set(
      `/${name}`,
      JSON.stringify({ name, "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": { ...whole, dist } } }),
    );
  }
  return { url, downloads, close: () => server.close().closeAllConnections() };
}
