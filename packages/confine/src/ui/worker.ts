// The process that does the page's jobs.
import { join } from "node:path";
import { chooseTier } from "@paddock/sandbox";
import { work } from "@paddock/ui/worker";
import { examine } from "../doctor/doctor.ts";
import { readHost } from "../host.ts";
import { checkOptions } from "../profiles/check-options.ts";
import { removeProfileAndHomes } from "../profiles/homes.ts";

work({
  state: readHost().state,
  command: [process.execPath, join(__dirname, "confine.cjs")],
  checkOptions,
  removeProfile: removeProfileAndHomes,
  async examine() {
    const tier = chooseTier();
    return { tier: { name: tier.name, description: tier.description }, ...(await examine(tier)) };
  },
});
