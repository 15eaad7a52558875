import { resolve } from "node:path";
import {
  allowOnly,
  allowOperands,
  type Call,
  count,
  type ExitStatus,
  Failure,
  isTerminal,
  nearPath,
  notice,
  parseDuration,
  print,
  printable,
  UsageError,
  withProgress,
} from "@paddock/cli";
import {
  createFork,
  currentSource,
  listForks,
  openFork,
  projectRoot,
  refreshFork,
  typedForkPath,
} from "@paddock/forks";
import { realPath } from "@paddock/gitdir";
import type { command } from "./command.ts";
import { list } from "./list.ts";
import { prune, remove } from "./remove.ts";

type Options = Call<typeof command>["options"];

async function create([folder, path]: string[], options: Options): Promise<ExitStatus> {
  const { name, include, "no-ignore": noIgnore } = options;
  if (name !== undefined && path !== undefined) throw new UsageError("--name", "does not go with FORK");
  const { fork, notes } = await withProgress("copying", (progress) =>
    createFork(folder ?? projectRoot(process.cwd()), { name, path, noIgnore, include, progress }),
  );
  for (const note of notes) notice(note);
  print(`${isTerminal(1) ? printable(fork.path) : fork.path}\n`);
  return 0;
}

async function refresh(path: string, force: boolean): Promise<ExitStatus> {
  const fork = openFork(typedForkPath(path));
  const { copied, removed, notes } = await withProgress("copying", (progress) =>
    refreshFork(fork, { force, progress }),
  );
  for (const note of notes) notice(note);
  notice(`${nearPath(fork.path)}: up to date: ${count(copied, "file")} copied, ${removed} removed`);
  return 0;
}

function sourceOf(folder: string | undefined): string {
  if (folder === undefined) return currentSource();
  const source = realPath(folder) ?? resolve(folder);
  // The forks of a source that is gone can still be listed.
  if (realPath(folder) || listForks(source).length > 0) return source;
  throw new Failure(folder, "no such file or directory");
}

export function main(call: Call<typeof command>): Promise<ExitStatus> {
  const { options } = call;
  const operands = [...call.operands, ...(call.rest ?? [])];
  const form = (name: string, others: string[], most: number) => {
    allowOnly(call, `--${name}`, [name, ...others]);
    allowOperands(operands, most);
  };
  if (operands.includes("")) throw new UsageError("", "an argument is empty");
  if ((options.rm || options.refresh) && operands.length === 0) {
    throw new UsageError(options.rm ? "--rm" : "--refresh", "needs a FORK", "`fsfork -l` lists them");
  }
  if (options.list) {
    form("list", ["json"], 1);
    return list(sourceOf(operands[0]), options.json);
  }
  if (options.prune) {
    form("prune", ["older-than", "dry-run"], 1);
    const age = options["older-than"] === undefined ? undefined : parseDuration("--older-than", options["older-than"]);
    return prune(sourceOf(operands[0]), age, options["dry-run"]);
  }
  if (options.refresh) {
    form("refresh", ["force"], 1);
    return refresh(operands[0] as string, options.force);
  }
  if (options.rm) {
    form("rm", ["force"], Infinity);
    return remove(operands, options.force);
  }
  allowOnly(call, "making a fork", ["name", "no-ignore", "include"]);
  allowOperands(operands, 2);
  return create(operands, options);
}
