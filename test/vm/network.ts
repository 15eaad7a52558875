import { createSocket } from "node:dgram";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished } from "vitest";

/** A web server that notes what it is asked for. As a proxy, it answers in place of the server that was meant. */
export async function webServer(text: string, host = "127.0.0.1") {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.end(text);
  });
  server.on("connect", (request, socket) => {
    asked.push(request.url);
    socket.on("error", () => {}).end("HTTP/1.1 200 OK\r\n\r\n");
  });
  await once(server.listen(0, host), "listening");
  onTestFinished(() => void server.close());
  return { port: server.address().port, asked };
}

export function networkTests(machine): void {
  const start = (net, env = {}) => machine.driver.call("start", [{ ...machine.spec, net }], { env });

  machine.test("root in the guest reaches no service on the host's loopback, by TCP or by UDP", async () => {
    const { port, asked } = await webServer("secret");
    const udp = createSocket("udp4").on("message", (message) => asked.push(`${message}`));
    await once(udp.bind(port, "127.0.0.1"), "listening");
    onTestFinished(() => void udp.close());
    // The guest is made to send even its loopback addresses to the gateway.
    const script = `
      sysctl -qw net.ipv4.conf.all.route_localnet=1
      ip route add 127.0.0.1/32 via 10.0.2.2 table 7; ip rule add pref 9 table local; ip rule add pref 1 dport ${port} table 7
      ip rule del pref 0
      for host in 10.0.2.2 10.0.2.3 127.0.0.1; do
        curl -sm 20 http://$host:${port} || echo $?
        echo knock > /dev/udp/$host/${port} || :
      done
      ip rule add pref 0 table local; ip rule del pref 1; ip rule del pref 9; ip route flush table 7`;
    expect((await machine.sh(script, { asRoot: true })).stdout).toMatch(/^7\n7\n(7|28)$/);
    expect(asked).toEqual([]);
  });

  machine.test("a narrowed guest reaches what is listed, as its user and as root, and nothing else", async () => {
    const [listed, other] = [await webServer("listed"), await webServer("other")];
    await start([`localhost:${listed.port}`]);
    const get = (port) => `curl -fsS --noproxy "" http://localhost:${port}`;
    expect((await machine.sh(`${get(listed.port)}; sudo ${get(listed.port)}`)).stdout).toBe("listedlisted");
    await expect(machine.sh(get(other.port))).rejects.toThrow(/403/);
    expect(other.asked).toEqual([]);
  });

  machine.test(
    "the user's proxy on the host's loopback serves curl, git, apt, Python and ssh in the guest",
    async () => {
      const upstream = await webServer("from the proxy");
      const url = `http://127.0.0.1:${upstream.port}`;
      await start("open", { http_proxy: url, https_proxy: url });
      const { stdout } = await machine.sh(`curl -fsS http://curl.example/
      git ls-remote http://git.example/ >/dev/null 2>&1 || :
      sudo env -i /usr/lib/apt/apt-helper download-file http://apt.example/file /tmp/fetched >/dev/null
      python3 -c 'import urllib.request as r; r.urlopen("http://python.example/")'
      ssh -o BatchMode=yes git@ssh.example 2>/dev/null || :`);
      expect(stdout).toBe("from the proxy");
      for (const name of ["curl", "git", "apt", "python", "ssh"])
        expect(upstream.asked.join()).toContain(`${name}.example`);
      expect(fs.readFileSync(machine.world.machinePath("keeper.json"), "utf8")).not.toContain(url);

      await start("open");
      expect((await machine.sh("env; sudo env; apt-config dump")).stdout).not.toContain("10.0.2.100");
    },
  );
}

/** These need the network namespace of isolated.sh. */
export function outsideTests(machine): void {
  machine.test("only an open guest can ask the host's name server", async () => {
    const names = createSocket("udp4").on("message", (_, { port, address }) => names.send("answer", port, address));
    await once(names.bind(53, "127.0.0.53"), "listening");
    onTestFinished(() => void names.close());
    const ask = () => machine.sh("exec 3<>/dev/udp/10.0.2.3/53; echo question >&3; timeout 60 head -c 6 <&3");
    expect((await ask()).stdout).toBe("answer");
    await machine.driver.do("start", { ...machine.spec, net: ["none"] });
    await expect(ask()).rejects.toThrow(/No route to host/);
    await machine.driver.do("start", machine.spec);
  });

  machine.test("an open guest reaches the outside with no proxy, but not the host's own address", async () => {
    const { port, asked } = await webServer("outside", "0.0.0.0");
    const get = (host: string) => machine.sh(`curl -fsS --noproxy '*' http://${host}:${port}`);
    expect((await get("198.51.100.7")).stdout).toBe("outside");
    await expect(get("192.0.2.1")).rejects.toMatchObject({ exitCode: 7 });

    await machine.driver.do("start", { ...machine.spec, net: ["none"] });
    await expect(get("198.51.100.7")).rejects.toMatchObject({ exitCode: 7 });
    expect(asked).toHaveLength(1);
    await machine.driver.do("start", machine.spec);
  });
}
