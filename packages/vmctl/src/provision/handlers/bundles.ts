import { allowOperands, columns, print, t, toJson } from "@paddock/cli";
import type { Handler } from "../../handler.ts";
import { listBundles } from "../bundles.ts";
import type { bundles as table } from "../commands.ts";

export const bundles: Handler<typeof table> = async (_, { operands, options }) => {
  allowOperands(operands, 0);
  const all = listBundles().map(({ name, about, takesVersion, needs, isOwn }) => ({
    name,
    about,
    takesVersion,
    needs,
    isOwn,
  }));
  const rows = all.map(({ name, about, takesVersion, needs }) => {
    const others = needs.filter((need) => !need.startsWith("apt:"));
    return [takesVersion ? `${name}[:VERSION]` : name, others.length ? t`${about} (with ${others.join(", ")})` : about];
  });
  print(options.json ? toJson(all) : columns([...rows, ["apt:PACKAGE[=VERSION]", t`a package of the system`]]));
  return 0;
};
