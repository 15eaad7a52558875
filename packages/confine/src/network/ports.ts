import { UsageError } from "@paddock/cli";

export interface Published {
  port: number;
  hostPort: number;
}

function parsePort(text: string): Published {
  const numbers = text.split(":").map((part) => (/^\s*\d+\s*$/.test(part) ? Number(part) : 0));
  const [hostPort = 0, port = hostPort] = numbers;
  if (numbers.length <= 2 && numbers.every((number) => number > 0 && number < 65536)) return { port, hostPort };
  throw new UsageError(`--port ${text}`, "needs PORT or HOST_PORT:PORT, each from 1 to 65535");
}

/** Reads the values of `--port`. `closed` are the ports at which the command finds the host instead. */
export function parsePorts(values: readonly string[], closed: readonly number[] = []): Published[] {
  const byHostPort = new Map<number, Published>();
  for (const { port, hostPort } of values.flatMap((list) => list.split(",")).map(parsePort)) {
    const other = byHostPort.get(hostPort)?.port ?? port;
    if (other !== port) throw new UsageError(`--port ${hostPort}:${port}`, `${hostPort} already leads to ${other}`);
    const both = [port, hostPort].find((each) => closed.includes(each));
    if (both) throw new UsageError(`--port ${both}`, "is also a port of the host that the command may reach");
    byHostPort.set(hostPort, { port, hostPort });
  }
  return [...byHostPort.values()];
}
