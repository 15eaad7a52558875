import {
  allowOnly,
  allowOperands,
  Failure,
  nearPath,
  notice,
  print,
  t,
  toFailure,
  toJson,
  UsageError,
} from "@paddock/cli";
import type { Context } from "../context.ts";
import type { Handler } from "../handler.ts";
import { checkEntries } from "../provision/bundles.ts";
import * as tables from "./commands.ts";
import { EXAMPLE } from "./example.ts";
import type { Config } from "./types.ts";

const MASK = "***";

/** Bundles are files of their own, which a plain run does not read. */
export function checkBundles({ path, vms }: Config): void {
  for (const { name, install } of vms) {
    try {
      checkEntries(install);
    } catch (error) {
      const { message, nextStep } = toFailure(error);
      throw new Failure(`${nearPath(path)}: vms.${name}.install`, message, nextStep);
    }
  }
}

function withoutSecrets(config: Config): unknown {
  const masked = (values: object) => Object.fromEntries(Object.keys(values).map((key) => [key, MASK]));
  const agents = config.agents.map((agent) => ({
    ...agent,
    env: masked(agent.env),
    defaultArgs: agent.defaultArgs.map(
      (word) => /^--?[\w-]+$/.exec(word)?.[0] ?? word.replace(/^(--[\w-]+=)?.*/s, `$1${MASK}`),
    ),
  }));
  const vms = config.vms.map((vm) => ({ ...vm, cloudInit: masked(vm.cloudInit) }));
  return JSON.parse(JSON.stringify({ ...config, vms, agents }), (_, value) =>
    typeof value === "string" ? value.replace(/:\/\/[^/\s]+@/, `://${MASK}@`) : value,
  );
}

async function check(context: Context, isJson: boolean): Promise<void> {
  const config = await context.config();
  checkBundles(config);
  if (isJson) print(toJson(withoutSecrets(config)));
  else notice(t`${nearPath(config.path)} is in order`);
}

export const config: Handler<typeof tables.config> = async (context, call) => {
  allowOperands(call.operands, 1);
  const words = tables.config.operands;
  const choices = t`choose from: ${words.join(", ")}`;
  const word = call.operands[0] ?? (await context.ask.pick(t`Which of these?`, words, choices));
  if (word !== "check" && call.options.json) allowOnly({ given: new Set(["json"]) }, word, []);
  if (word === "check") await check(context, call.options.json);
  else if (word === "example") print(EXAMPLE);
  else if (word === "schema") print(toJson((await import("./json-schema.ts")).jsonSchema()));
  else throw new UsageError(word, t`unknown command`, choices);
  return 0;
};
