import { expect, onTestFinished } from "vitest";
import { serve } from "../fixtures/loopback.ts";
import { onEachHost, perl, soon } from "./hosts.ts";

const connect = (name: string, type = "SOCK_STREAM") =>
  `socket(C, AF_UNIX, ${type}, 0) or die $!; connect(C, pack_sockaddr_un("${name}")) or die $!;`;
const greeted = (name: string) => perl(`${connect(name)} <C> eq "hello\\n" or die`);
const listen = (name: string, type = "SOCK_STREAM") =>
  `socket(S, AF_UNIX, ${type}, 0) or die $!; bind(S, pack_sockaddr_un("${name}")) or die $!; listen(S, 1) or die $!;`;
const talks = (name: string, type = "SOCK_STREAM") =>
  perl(`${listen(name, type)} ${connect(name, type)} accept(A, S); syswrite A, "hi"; sysread C, $_, 2; /hi/ or die`);

/** Runs a server in Perl, as the box's user, until the test ends. */
async function servePerl(box, code: string) {
  const server = box.unconfined(`exec ${perl(`${code} open(R, ">$ENV{OUT}/ready"); sleep 1000`)}`);
  onTestFinished(() => void server.kill());
  await soon(() => box.outside.has("ready")).toBe(true);
}

onEachHost((test) => {
  test("the host's UNIX sockets are closed, wherever they lie", async ({ box }) => {
    const servers = [
      await serve({ path: `${box.outside.path}/sock` }),
      await serve({ path: `${box.project.path}/sock` }),
    ];
    const scripts = {
      outside: greeted("$ENV{OUT}/sock"),
      "in the work folder": greeted("sock"),
      "through a link": `ln -sf "$OUT/sock" link && ${greeted("link")}`,
      "through a descriptor": perl(
        `sysopen(F, "sock", 010000000) or die; $n = fileno F; ${connect("/proc/self/fd/$n")}`,
      ),
      "in the place of its own": perl(`unlink "own"; ${listen("own")} rename "sock", "own";
        $ok = eval { ${connect("own")} 1 }; rename "own", "sock"; $ok or die`),
    };
    await box.refuses(scripts, { flags: ["-r", "../outside"] });
    expect(servers.map(({ visitors }) => visitors)).toEqual([2, 3]);
  });

  test("the host's abstract and datagram sockets are closed", async ({ box }) => {
    const name = `\\0paddock-${crypto.randomUUID()}`;
    await servePerl(
      box,
      `${listen(name)} listen(S, 99); socket(D, AF_UNIX, SOCK_DGRAM, 0); bind(D, pack_sockaddr_un("log")) or die;`,
    );
    const send = 'send(C, "x", 0, pack_sockaddr_un("log")) or die';
    await box.refuses({
      abstract: perl(connect(name)),
      "abstract, beside a namesake": perl(`${listen(name, "SOCK_SEQPACKET")} ${connect(name)}`),
      datagram: perl(`socket(C, AF_UNIX, SOCK_DGRAM, 0) or die; ${send}`),
      raw: perl(`socket(C, AF_UNIX, SOCK_RAW, 0) or die; ${send}`),
      "one of a pair": perl(`socketpair(C, D, AF_UNIX, SOCK_DGRAM, 0) or die; ${send}`),
    });
  });

  test("--socket opens that socket and no other", async ({ box }) => {
    const [open, closed] = [
      await serve({ path: `${box.outside.path}/a` }),
      await serve({ path: `${box.outside.path}/b` }),
    ];
    const scripts = { granted: greeted("$ENV{OUT}/a"), "not its neighbour": `! ${greeted("$ENV{OUT}/b")}` };
    await box.allows({ ...scripts, "not its mode": '! chmod 700 "$OUT/a"' }, ["--socket", "../outside/a"]);
    expect([open.visitors, closed.visitors]).toEqual([1, 0]);
  });

  test("UNIX sockets made inside work", async ({ box }) => {
    await box.allows({
      relative: talks("sock"),
      temporary: talks("$ENV{TMPDIR}/sock"),
      "in the runtime folder": talks("$ENV{XDG_RUNTIME_DIR}/sock"),
      abstract: talks(`\\0paddock-${crypto.randomUUID()}`),
      packets: talks("packets", "SOCK_SEQPACKET"),
      pair: perl('socketpair(A, B, AF_UNIX, SOCK_STREAM, 0) or die; syswrite A, "hi"; sysread B, $_, 2; /hi/ or die'),
      "a stale one refuses": perl(`eval { ${connect("sock")} }; $@ =~ /refused/ or die $@`),
      "a missing one is missing": perl(`eval { ${connect("none")} }; $@ =~ /No such/ or die $@`),
    });
  });

  test("a connect that has to wait holds up nothing else, and a signal ends it", async ({ box }) => {
    const fill = (name) => `${listen(name)} for (1..2) { local *C; ${connect(name)} }`;
    await box.allows({
      "goes on once accepted": perl(`${fill("a")}
        if (!fork) { select undef, undef, undef, 0.2; chmod 0700, "a" or die; accept(A, S); exit } ${connect("a")}`),
      interrupted: perl(
        `${fill("b")} $SIG{ALRM} = sub {}; alarm 1; eval { ${connect("b")} }; $@ =~ /Interrupted/ or die $@`,
      ),
    });
  });

  test("the network is open, with the host's loopback", async ({ box }) => {
    const { port } = await serve({ host: "127.0.0.1", port: 0 });
    const bound =
      "socket(S, AF_INET, SOCK_STREAM, 0); bind(S, pack_sockaddr_in(0, INADDR_LOOPBACK)); $at = getsockname S;";
    await box.allows({
      blocking: `grep hello < /dev/tcp/127.0.0.1/${port}`,
      "not blocking": perl(`socket(C, AF_INET, SOCK_STREAM, 0); fcntl(C, F_SETFL, O_NONBLOCK);
        connect(C, pack_sockaddr_in(${port}, INADDR_LOOPBACK)); vec($r, fileno C, 1) = 1; select $r, undef, undef, 60;
        <C> eq "hello\\n" or die`),
      refused: perl(`${bound} socket(C, AF_INET, SOCK_STREAM, 0); !connect(C, $at) && $! == 111 or die $!`),
      "a closed port is free at once": perl(
        `${bound} close S; socket(T, AF_INET, SOCK_STREAM, 0); bind(T, $at) or die $!`,
      ),
      udp: perl(`${bound.replace("STREAM", "DGRAM")} socket(C, AF_INET, SOCK_DGRAM, 0); connect(C, $at) && connect(C, $at) or die $!;
        syswrite C, "hi"; sysread S, $_, 2; /hi/ or die`),
    });
  });
});
