import { readSync } from "node:fs";
import { GUEST_HOME } from "@paddock/machines";
import { Folder, isFolder, readFile, toText, withFd } from "@paddock/sys";
import type { Agents } from "./guest-look.ts";

const OWN = `${GUEST_HOME.slice(1)}/.vmctl`;
const [MOST_NAMES, MOST_BYTES] = [200, 16 * 1024];

/** What guest/jobs/inventory.sh tells of agents, without entering the guest. Fails where the files are unusual. */
export function agentsFromHost(path: string): Agents {
  return Folder.with(path, (root) => {
    const textOf = (file: string) => readFile(root, file, MOST_BYTES)?.toString() ?? "";
    function namesIn(folder: string): string[] {
      const stat = root.stat(folder);
      const names = stat && isFolder(stat) ? root.list(folder) : [];
      if (names.length > MOST_NAMES) throw new RangeError(folder);
      return names;
    }
    const agents = namesIn(`${OWN}/agents`).flatMap((type) => {
      const [version = "", previous] = textOf(`${OWN}/agents/${type}/selected`).trim().split(/\s+/);
      const isReady = version && root.stat(`${OWN}/agents/${type}/versions/${version}/ready`);
      return isReady ? [{ type: toText(type), version, previous }] : [];
    });
    const running = namesIn(`${OWN}/running`).flatMap((pid) => {
      if (!/^\d+$/.test(pid) || !root.stat(`proc/${pid}`)) return [];
      const [start, type = "", version = "", label = "", cwd = ""] = textOf(`${OWN}/running/${pid}`).split("\n");
      const stat = withFd(root.openFile(`proc/${pid}/stat`).fd, (fd) => {
        const bytes = Buffer.alloc(1024);
        return bytes.toString("latin1", 0, readSync(fd, bytes));
      });
      const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      return fields[0] !== "Z" && fields[19] === start ? [{ pid: Number(pid), type, version, label, cwd }] : [];
    });
    return { agents, running };
  });
}
