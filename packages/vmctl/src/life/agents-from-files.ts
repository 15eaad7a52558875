import { GUEST_HOME } from "@paddock/machines";
import type { Handle } from "../machine.ts";
import type { Inventory } from "../provision/inventory.ts";

export type Agents = Pick<Inventory, "agents" | "running">;

const OWN = `${GUEST_HOME}/.vmctl`;

/** What guest/jobs/inventory.sh tells of agents, without a command in the guest. Undefined where that takes one. */
export async function agentsFromFiles({ vm, driver }: Handle): Promise<Agents | undefined> {
  const patterns = ["agents/*/selected", "agents/*/versions/*/ready", "running/*"].map((path) => `${OWN}/${path}`);
  const files = await driver.peek(vm.name, patterns);
  if (!files) return undefined;
  const named = (shape: RegExp) =>
    Object.entries(files).flatMap(([path, text]) => {
      const name = shape.exec(path.slice(OWN.length))?.[1];
      return name === undefined ? [] : { name, text };
    });

  const agents = named(/^\/agents\/([^/]+)\/selected$/).flatMap(({ name, text }) => {
    const [version = "", previous] = text.trim().split(/\s+/);
    return `${OWN}/agents/${name}/versions/${version}/ready` in files ? { type: name, version, previous } : [];
  });
  const runs = named(/^\/running\/(\d{1,9})$/);
  const statOf = (pid: string): string => `/proc/${pid}/stat`;
  const stats =
    runs.length > 0
      ? await driver.peek(
          vm.name,
          runs.map(({ name }) => statOf(name)),
        )
      : {};
  if (!stats) return undefined;
  const running = runs.flatMap(({ name, text }) => {
    const [start, type = "", version = "", label = "", cwd = ""] = text.split("\n");
    const stat = stats[statOf(name)] ?? "";
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] !== "Z" && fields[19] === start ? { pid: Number(name), type, version, label, cwd } : [];
  });
  return { agents, running };
}
