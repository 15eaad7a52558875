import { parseArgs } from "node:util";
import { allOptions, type Command, type Option, type Part } from "./command.ts";
import { UsageError } from "./failure.ts";
import { t } from "./language.ts";

type ValueOf<O extends Option> = O extends { repeats: true }
  ? string[]
  : O extends { value: string }
    ? string | undefined
    : boolean;

export interface Call<C extends Part> {
  options: { [Name in keyof C["options"]]: ValueOf<C["options"][Name]> };
  operands: string[];
  /** What follows `--`, or undefined without one. */
  rest: string[] | undefined;
  /** The long names of the options that were given. */
  given: Set<string>;
}

export function parse<C extends Command>(command: C, args: string[]): Call<C> {
  const table = new Map(allOptions(command));
  const values: Record<string, string[] | string | boolean | undefined> = {};
  const config: Record<string, { type: "string" | "boolean"; short?: string }> = {};
  for (const [name, { value, short, repeats }] of table) {
    values[name] = repeats ? [] : value ? undefined : false;
    config[name] = { type: value ? "string" : "boolean", ...(short && { short }) };
  }
  const call: Call<C> = { options: values as Call<C>["options"], operands: [], rest: undefined, given: new Set() };

  for (const token of parseArgs({ args, options: config, strict: false, tokens: true }).tokens) {
    if (token.kind === "option-terminator") return { ...call, rest: args.slice(token.index + 1) };
    if (token.kind === "positional") {
      if (command.operands === "command") return { ...call, rest: args.slice(token.index) };
      call.operands.push(token.value);
      continue;
    }
    const option = table.get(token.name);
    const before = values[token.name];
    if (!option) throw new UsageError(token.rawName, t`unknown option`);
    if (!option.value && token.value !== undefined) throw new UsageError(token.rawName, t`takes no value`);
    if (option.value && (!token.value || (!token.inlineValue && /^-./.test(token.value)))) {
      throw new UsageError(token.rawName, t`needs a value: ${option.value}`);
    }
    if (typeof before === "string") throw new UsageError(token.rawName, t`is given twice`);
    if (Array.isArray(before)) before.push(token.value ?? "");
    else values[token.name] = token.value ?? true;
    call.given.add(token.name);
  }
  return call;
}

/** Refuses every given option that is not in `allowed`, because it has no meaning with `form`. */
export function allowOnly(call: { given: Set<string> }, form: string, allowed: readonly string[]): void {
  const stray = [...call.given].find((name) => !allowed.includes(name));
  if (stray) throw new UsageError(`--${stray}`, t`does not go with ${form}`);
}

export function allowOperands(operands: string[], most: number): void {
  const extra = operands[most];
  if (extra !== undefined) throw new UsageError(extra, t`one argument too many`);
}
