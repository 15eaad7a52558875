// Runs in a network namespace of its own, with a name server and a web server there, and prints what happened.
import { execFile } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { createProxy, parseHosts } from "../../packages/proxy/src/index.ts";

/** The answers for each name, in turn. The last one stays. */
const NAMES = {
  public: [["192.0.2.1"]],
  own: [["198.51.100.1"]],
  idle: [["198.51.100.2"]],
  private: [["10.0.0.1"]],
  link: [["169.254.0.9"]],
  loop: [["127.0.0.1"]],
  mixed: [["127.0.0.1", "192.0.2.1", "192.0.2.2"]],
  turning: [["192.0.2.1"], ["127.0.0.1"]],
};

function answer(query: Buffer, asked: Set<string>): Buffer {
  const end = query.indexOf(0, 12) + 5;
  const name = query.toString("latin1", 13, 13 + query[12]);
  asked.add(name);
  const turns = query[end - 3] === 1 ? (NAMES[name] ?? [[]]) : [[]];
  const addresses = turns.length > 1 ? turns.shift() : turns[0];
  const records = addresses.map((address) => Buffer.of(192, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, ...address.split(".")));
  const head = Buffer.of(query[0], query[1], 129, 128, 0, 1, 0, records.length, 0, 0, 0, 0);
  return Buffer.concat([head, query.subarray(12, end), ...records]);
}

async function main() {
  const { reach, upstream, names } = JSON.parse(process.argv[2]);
  const asked = new Set<string>();
  const dns = createSocket("udp4", (query, from) => dns.send(answer(query, asked), from.port, from.address));
  await once(dns.bind(53, "127.0.0.1"), "listening");
  const web = createServer(({ socket, url }, response) => response.end(url === "/" ? socket.localAddress : "upstream"));
  await once(web.listen(80, "0.0.0.0"), "listening");
  const proxy = createProxy({ reach: typeof reach === "string" ? parseHosts(reach) : reach, env: {}, upstream });
  const url = proxy.url(await proxy.listen());
  const got = {};
  for (const name of names)
    got[name] = (await promisify(execFile)("curl", ["-s", "-x", url, `http://${name}.test`])).stdout;
  console.log(JSON.stringify({ got, asked: [...asked], words: proxy.refusals().refused.map(({ word }) => word) }));
  process.exit();
}

main();
