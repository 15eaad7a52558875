import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { freePort, greeting, serve } from "../fixtures/loopback.ts";
import { FORBID_NAMESPACES, hasNamespaces } from "../fixtures/namespaces.ts";
import { listening } from "../proxy/servers.ts";
import { call, onEachHost, perl, soon } from "./hosts.ts";

const NONE = ["--net", "none"];

/** Perl for a socket, and for the address that goes with it. */
function inet(host: string, port: number | string, type = "SOCK_STREAM", protocol = 0) {
  const [family, pack] = host.includes(":") ? ["AF_INET6", "in6"] : ["AF_INET", "in"];
  const address = `Socket::pack_sockaddr_${pack}(${port}, Socket::inet_pton(${family}, "${host}"))`;
  return { address, make: (name: string) => `socket(${name}, ${family}, ${type}, ${protocol}) or die $!;` };
}

function connects(...where: Parameters<typeof inet>): string {
  const { make, address } = inet(...where);
  return `${make("C")} connect(C, ${address}) or die $!;`;
}

function listens(host: string, port: number | string = 0): string {
  const { make, address } = inet(host, port);
  return `${make("S")} setsockopt(S, SOL_SOCKET, SO_REUSEADDR, 1); bind(S, ${address}) && listen(S, 9) or die $!;
    $port = unpack "x2n", getsockname S;`;
}

const greeted = (...where: Parameters<typeof inet>) => perl(`${connects(...where)} <C> eq "hello\\n" or die`);
const GREET = 'while (accept(A, S)) { syswrite A, "hello\\n"; close A }';
const talks = (host: string, to: string) =>
  perl(`${listens(host)} ${connects(to, "$port")} accept(A, S) eq getsockname C or "${host}" eq "::" or die;
    syswrite A, "hi"; sysread C, $_, 2; /hi/ or die`);

/** Runs servers in Perl until the test ends. */
async function startServers(run, box, ...servers: string[]) {
  const ready = servers.map((_, at) => `ready${at}`);
  const script = servers.map((code, at) => `if (!fork) { ${code} open(R, ">${ready[at]}"); ${GREET} exit }`).join("\n");
  const running = run(perl(`${script} wait`));
  onTestFinished(async () => void (running.kill() && (await running)));
  await soon(() => ready.every(box.project.has)).toBe(true);
}

onEachHost((test) => {
  test("with --net, only the listed port of the host can be reached, by any protocol", async ({ box }) => {
    const listed = await serve({ host: "127.0.0.1", port: await freePort() });
    const closed = await serve({ host: "127.0.0.1", port: await freePort() });
    const beside = [
      await serve({ host: "::1", port: closed.port }),
      await serve({ host: "127.0.0.2", port: listed.port }),
      await serve({ host: "::1", port: listed.port }),
    ];
    const datagrams = createSocket("udp6");
    datagrams.on("message", (_, from) => datagrams.send("hello\n", from.port, from.address));
    await once(datagrams.bind(0, "::ffff:127.0.0.1"), "listening");
    onTestFinished(() => void datagrams.close());
    const plain = inet("127.0.0.1", closed.port);
    const scripts = {
      ...Object.fromEntries(
        ["127.0.0.1", "0.0.0.0", "::1", "::", "::ffff:127.0.0.1"].map((to) => [to, greeted(to, closed.port)]),
      ),
      "another address at the listed port": greeted("127.0.0.2", listed.port),
      "IPv6 at the listed port": greeted("::1", listed.port),
      "beside a listener of its own": perl(
        `${listens("127.0.0.3", listed.port)} ${connects("127.0.0.2", listed.port)} <C> eq "hello\\n" or die`,
      ),
      "MPTCP, or TCP where the kernel lacks it": `${greeted("127.0.0.1", closed.port, "SOCK_STREAM", 262)} || ${greeted("127.0.0.1", closed.port)}`,
      "fast open": perl(`${plain.make("C")} send(C, "x", 0x20000000, ${plain.address}) or die $!; <C> or die`),
      "a socket used again": perl(`${connects("127.0.0.1", listed.port)} connect(C, pack "x16") or die $!;
        getsockopt(C, SOL_SOCKET, SO_ERROR); connect(C, ${plain.address}) or die $!`),
      udp: perl(`${connects("127.0.0.1", datagrams.address().port, "SOCK_DGRAM")} syswrite C, "x"; <C> or die`),
    };
    const flags = ["--net", `127.0.0.1:${listed.port}`];
    const visits = () => [closed, ...beside].map(({ visitors }) => visitors);
    const before = [];
    await box.refuses(scripts, { flags, reset: () => before.push(...visits()) });
    expect(visits()).toEqual(before);
    await box.allows({ listed: greeted("127.0.0.1", listed.port) }, flags);
  });

  test("servers made inside are reached from inside", async ({ box }) => {
    const unix = `socket(S, AF_UNIX, SOCK_STREAM, 0); socket(C, AF_UNIX, SOCK_STREAM, 0); $at = pack_sockaddr_un("sock");
      bind(S, $at) && listen(S, 1) && connect(C, $at) && accept(A, S) or die $!`;
    await box.allows(
      {
        "127.0.0.1": talks("127.0.0.1", "127.0.0.1"),
        "::1": talks("::1", "::1"),
        "all of IPv4": talks("0.0.0.0", "0.0.0.0"),
        "all addresses": talks("::", "127.0.0.1"),
        unix: perl(unix),
        "an accept that waits": perl(`${listens("127.0.0.1")}
          if (!fork) { select undef, undef, undef, 0.2; ${connects("127.0.0.1", "$port")} exit }
          accept(A, S) or die $!; fcntl(S, F_GETFL, 0) & O_NONBLOCK and die`),
        "one that is interrupted": perl(
          `${listens("::1")} $SIG{ALRM} = sub {}; alarm 1; !accept(A, S) && $! == 4 or die $!`,
        ),
        "one that must not wait": perl(
          `${listens("::1")} fcntl(S, F_SETFL, O_NONBLOCK); !accept(A, S) && $! == 11 or die $!`,
        ),
        "a closed one refuses, and frees its port": perl(`${listens("127.0.0.1")} close S;
          eval { ${connects("127.0.0.1", "$port")} }; $@ =~ /refused/ or die; ${listens("127.0.0.1", "$port")}`),
        "the old call": perl(
          `${listens("::1")} ${connects("::1", "$port")} syscall(${call(43, 202)}, fileno S, 0, 0) > 0 or die`,
        ),
        node: `node -e 'const s = http.createServer((_, r) => r.end()).listen(0, () =>
          fetch("http://localhost:" + s.address().port).then(() => process.exit(0)))'`,
      },
      NONE,
    );
  });

  test("the host reaches a server inside only through --port", async ({ box }) => {
    const [same, first, second, third, secret, ...outer] = await Promise.all(Array.from({ length: 8 }, freePort));
    const published = [same, ...[first, second, third].map((port, at) => `${outer[at]}:${port}`)];
    await startServers(
      (script) => box.confined(script, [...NONE, ...published.flatMap((port) => ["--port", `${port}`])]),
      box,
      ...[listens("0.0.0.0", same), listens("127.0.0.1", first), listens("::1", second), listens("::", third)],
      listens("::", secret),
    );
    const heard = await Promise.all([same, ...outer, first, secret].map((port) => greeting(port)));
    expect(heard).toEqual([...Array(4).fill("hello\n"), "", ""]);
  });

  test("a network socket is not inherited", async ({ box }) => {
    const { port } = await serve({ host: "127.0.0.1", port: 0 });
    const run = (flags: string) => box.unconfined(`confine -d . ${flags} cat < /dev/tcp/127.0.0.1/${port}`);
    expect((await run("")).stdout).toBe("hello");
    expect(await run("--net none")).toMatchObject({
      exitCode: 125,
      stdout: "",
      stderr: expect.stringContaining("is a network socket"),
    });
  });

  test("what a command sends just before it ends arrives", async ({ box }) => {
    const sizes = [];
    const port = await listening(
      createServer(async (socket) => sizes.push(Buffer.concat(await socket.toArray()).length)),
    );
    const send = `for (1..5) { local *C; ${connects("127.0.0.1", port)} print C "x" x 100000; close C }`;
    await box.confined(`exec ${perl(send)}`, ["--net", `localhost:${port}`]);
    await soon(() => sizes).toEqual(Array(5).fill(100_000));
  });

  if (!hasNamespaces) return;
  test("where network namespaces alone are forbidden, the promise holds", async ({ box }) => {
    const [listed, closed] = [await serve({ host: "127.0.0.1", port: 0 }), await serve({ host: "127.0.0.1", port: 0 })];
    const script = [greeted("127.0.0.1", listed.port), `! ${greeted("127.0.0.1", closed.port)}`, talks("::", "::1")];
    box.project.write({ script: script.join(" && ") });
    const via = FORBID_NAMESPACES.replace("max_user_namespaces", "max_net_namespaces");
    const run = (net: string) => box.unconfined(`${via} confine -d . --net ${net} bash script`);
    expect(await run(`127.0.0.1:${listed.port}`)).toMatchObject({ exitCode: 0 });
    expect([(await run("open")).exitCode, closed.visitors]).toEqual([1, 1]);
  });

  test("with --net, no name is looked up and no ping is answered", async ({ box }) => {
    const ADDRESS = "198.51.100.1";
    const [udp, icmp] = [inet("0.0.0.0", 53, "SOCK_DGRAM"), inet(ADDRESS, 0, "SOCK_DGRAM", 1)];
    // It notes each question, and answers with one address.
    const nameServer = perl(`${udp.make("S")} bind(S, ${udp.address}) or die $!; open(R, ">ready");
      while ($from = recv(S, $_, 512, 0)) { open(L, ">>asked"); print L /(\\w+)\\x04test/, "\\n"; close L;
        substr($_, 2, 6) = pack "n3", 0x8180, 1, 1; send(S, $_ . pack("n3Nn/a", 0xc00c, 1, 1, 0, "\\1\\2\\3\\4"), 0, $from) }`);
    const tries = `${perl('gethostbyname "$ARGV[0].test." or die')} $1 && echo $1-dns
      ${perl(`${icmp.make("P")} send(P, pack("C x7", 8), 0, ${icmp.address}) or die $!; alarm 20; sysread P, $_, 64 or die`)} && echo $1-ping`;
    const script = `${nameServer} & until [ -e ready ]; do sleep 0.02; done
      for net in open none npm; do confine -d . --net $net sh tries $net; done; kill $!`;
    box.project.write({ script, tries });
    box.outside.write({
      "resolv.conf": `nameserver ${ADDRESS}\nnameserver 127.0.0.1\noptions attempts:1\n`,
      "nsswitch.conf": "passwd: files\nhosts: dns\n",
    });
    const { stdout, stderr } =
      await box.unconfined(`unshare --user --map-current-user --net --mount --keep-caps sh -ec '
      ip link set lo up; ip address add ${ADDRESS}/32 dev lo
      echo 0 > /proc/sys/net/ipv4/ip_unprivileged_port_start; echo $(id -g) $(id -g) > /proc/sys/net/ipv4/ping_group_range
      for file in resolv.conf nsswitch.conf; do mount -n --bind $OUT/$file /etc/$file; done
      exec setpriv --inh-caps=-all --ambient-caps=-all bash script'`);
    expect(stdout.split("\n"), stderr).toEqual(["open-dns", "open-ping"]);
    expect(box.project.read("asked")).toBe("open\n");
  });

  test("another interface leads neither out nor in", async ({ box }) => {
    const [ADDRESS, PORT] = ["198.51.100.1", 8000];
    const isGreeted = (flags: string) => `confine -d . ${flags} ${greeted(ADDRESS, PORT)}`;
    const server = perl(`${listens("0.0.0.0", PORT)} open(R, ">ready"); ${GREET}`);
    const whileServing = (how: string, script: string) =>
      `rm -f ready; ${how} ${server} & until [ -e ready ]; do sleep 0.02; done; ${script}; kill $!; wait`;
    const tell = (name: string, script: string) => `{ ${script} && echo ${name}; }`;
    const script = [
      whileServing("", `${tell("out-open", isGreeted(""))}; ${tell("out-narrowed", isGreeted("--net none"))}`),
      whileServing("confine -d .", tell("in-open", greeted(ADDRESS, PORT))),
      whileServing(
        `confine -d . --net none --port ${PORT}`,
        `${tell("in-narrowed", greeted(ADDRESS, PORT))}; ${tell("loopback", greeted("127.0.0.1", PORT))}`,
      ),
    ].join("\n");
    box.project.write({ script });
    const { stdout, stderr } = await box.unconfined(`unshare --user --map-current-user --net --keep-caps sh -ec '
      ip link set lo up; ip link add near type veth peer name far; ip address add ${ADDRESS}/24 dev near
      ip link set near up; ip link set far up; exec setpriv --inh-caps=-all --ambient-caps=-all bash script'`);
    expect(stdout.split("\n"), stderr).toEqual(["out-open", "in-open", "loopback"]);
  });
}, "ip");
