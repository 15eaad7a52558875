import { shellLine } from "@paddock/cli";
import { parseHosts, proxyVariables, type Reach } from "@paddock/proxy";
import type { Spec } from "../driver.ts";
import { upstreamSettings } from "./duties.ts";

const TUNNEL = "/usr/local/lib/vmctl-tunnel";
const FILES = {
  apt: "/etc/apt/apt.conf.d/90vmctl-proxy",
  ssh: "/etc/ssh/ssh_config.d/90-vmctl-proxy.conf",
  sudo: "/etc/sudoers.d/vmctl-proxy",
  systemd: "/etc/systemd/system.conf.d/vmctl-proxy.conf",
};

export const reachOf = (net: Spec["net"]): Reach =>
  net === "open" ? { beyondHost: true } : parseHosts(net.filter((word) => word !== "none"));

/** Whether a guest's programs must go through the keeper: its network is narrowed, or the user has a proxy. */
export const needsProxy = (net: Spec["net"]): boolean =>
  net !== "open" || Object.entries(upstreamSettings()).some(([name, value]) => value && !/^no_/i.test(name));

// ssh knows no proxy variables, and an image may have neither nc nor socat.
const tunnel = ({ hostname, port }: URL): string => `#!/usr/bin/python3 -IS
import _thread, os, socket, sys
host = "[%s]" % sys.argv[1] if ":" in sys.argv[1] else sys.argv[1]
proxy = socket.create_connection(("${hostname}", ${port}))
proxy.sendall(("CONNECT {0}:{1} HTTP/1.1\\r\\nHost: {0}:{1}\\r\\n\\r\\n".format(host, sys.argv[2])).encode())
answer = proxy.makefile("rb")
status = answer.readline()
while answer.readline().strip(): pass
if status.split()[1:2] != [b"200"]: sys.exit((status + answer.read1(1000)).decode().strip())
def send():
    for data in iter(lambda: os.read(0, 65536), b""): proxy.sendall(data)
    proxy.shutdown(socket.SHUT_WR)
_thread.start_new_thread(send, ())
for data in iter(answer.read1, b""):
    sys.stdout.buffer.write(data)
    sys.stdout.flush()`;

/** A script for root that sends a guest's programs through the proxy at `url`, or with none, straight out. */
export function proxyScript(url: string | undefined): string {
  const variables = proxyVariables(url ?? "", []);
  const names = Object.keys(variables);
  const settings = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const systemctl = (...words: string[]): string => `[ ! -d /run/systemd/system ] || systemctl ${shellLine(words)}`;
  const write = (path: string, ...lines: string[]): string =>
    `mkdir -p "$(dirname ${path})"; printf '%s\\n' ${shellLine(lines)} >>${path}`;
  const removal = `if [ -e ${FILES.apt} ]; then
    rm -f ${Object.values(FILES).join(" ")} ${TUNNEL}
    sed -i '/^# vmctl begins/,/^# vmctl ends/d' /etc/environment
    ${systemctl("unset-environment", ...names)}
  fi`;
  if (!url) return `${removal}\n`;
  return `${[
    "set -e; umask 022; touch /etc/environment",
    removal,
    write(FILES.apt, `Acquire::http::Proxy "${url}";`, `Acquire::https::Proxy "${url}";`),
    write("/etc/environment", "# vmctl begins", ...settings, "# vmctl ends"),
    write(FILES.sudo, `Defaults env_keep += "${names.join(" ")}"`),
    write(FILES.systemd, "[Manager]", `DefaultEnvironment=${settings.join(" ")}`),
    write(FILES.ssh, "Match host *,!localhost,!127.*,!::1", `ProxyCommand ${TUNNEL} %h %p`),
    write(TUNNEL, tunnel(new URL(url))),
    `chmod 755 ${TUNNEL}; chmod 440 ${FILES.sudo}`,
    systemctl("set-environment", ...settings),
  ].join("\n")}\n`;
}
