// The process that does the page's jobs.
import { join } from "node:path";
import { parseYaml } from "@paddock/config";
import { chooseTier } from "@paddock/sandbox";
import { work } from "@paddock/ui/worker";
import { examine } from "../doctor/doctor.ts";
import { readHost } from "../host.ts";
import { usersConfig, withUsersFile } from "../settings/configure.ts";
import { layerOf } from "../settings/layer.ts";
import { usersSchema } from "../settings/schema.ts";

const host = readHost();

work({
  state: host.state,
  command: [process.execPath, join(__dirname, "confine.cjs")],
  async checkOptions(text, path) {
    const [config] = await withUsersFile(usersConfig(), host);
    layerOf(parseYaml(text, path, usersSchema), host, config?.bridges);
  },
  async examine() {
    const tier = chooseTier();
    return { tier: { name: tier.name, description: tier.description }, ...(await examine(tier)) };
  },
});
