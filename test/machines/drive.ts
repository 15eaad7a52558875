// Makes one call of a driver in a process of its own, as vmctl would: drive DRIVER CALL ARGUMENTS_AS_JSON
import { readFileSync } from "node:fs";
import { endAs, toFailure, writeTo } from "../../packages/cli/src/index.ts";
import { driverNamed, runAttached, traceWith } from "../../packages/machines/src/index.ts";

const WATCHED = ["create", "adopt", "start", "restore"];

async function main([name, call, json]: string[]): Promise<number> {
  if (process.env.TRACE) traceWith((line) => writeTo(2, `${line}\n`));
  const driver = await driverNamed(name);
  // A file keeps a command's variables off this program's command line too.
  const args = JSON.parse(json.startsWith("/") ? readFileSync(json, "utf8") : json);
  if (call === "exec" || call === "ssh") return endAs(await runAttached(await driver[call](...args)));
  const remarks = [];
  const watcher = { step() {}, progress() {}, remark: (text) => remarks.push(text) };
  const value = await driver[call](...args, ...(WATCHED.includes(call) ? [watcher] : []));
  writeTo(
    1,
    JSON.stringify(
      WATCHED.includes(call) ? remarks : value instanceof Map ? Object.fromEntries(value) : (value ?? null),
    ),
  );
  return 0;
}

main(process.argv.slice(2)).then(
  (status) => {
    process.exitCode = status;
  },
  (error) => {
    const { message, nextStep = "" } = toFailure(error);
    writeTo(2, `${message}\n${nextStep}\n`);
    process.exitCode = 125;
  },
);
