import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { checkout } from "../fixtures/world.ts";

/** Bundles drive.ts into the world, where a user who cannot read the checkout can run it. */
function installDrive(world): string {
  const folder = join(world.path, "lib/drive");
  if (fs.existsSync(folder)) return join(folder, "drive.cjs");
  const { bundles } = JSON.parse(fs.readFileSync(join(checkout, "packages/vmctl/package.json"), "utf8"));
  buildSync({
    entryPoints: {
      drive: join(checkout, "test/machines/drive.ts"),
      ...Object.fromEntries(
        ["keeper", "late-check"].map((name) => [name, join(checkout, "packages/vmctl", bundles[name])]),
      ),
    },
    outdir: folder,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    target: "node20",
    alias: { koffi: join(checkout, "packages/sys/src/koffi-addon.cts") },
    logLevel: "error",
  });
  fs.copyFileSync(join(checkout, "packages/machines/src/keeper/guest-helper.py"), join(folder, "guest-helper.py"));
  const modules = join(world.path, "lib/node_modules");
  const koffi = fs.realpathSync(join(checkout, "node_modules/koffi"));
  if (!fs.existsSync(modules)) fs.cpSync(dirname(koffi), modules, { recursive: true, dereference: true });
  return join(folder, "drive.cjs");
}

/**
 * A driver whose every call is a process of the world's user. `call` is that process, which a test may kill.
 * `do` gives the call's value, or the remarks of one that takes a watcher.
 */
export function driverIn(world, driver: string) {
  const drive = installDrive(world);
  const argv = (method: string, args: unknown) => [
    process.execPath,
    drive,
    driver,
    method,
    typeof args === "string" ? args : JSON.stringify(args),
  ];
  const call = (method: string, args: unknown, options = {}) => world.run(...argv(method, args), options);
  const act = async (method: string, ...args) => JSON.parse((await call(method, args)).stdout);
  return {
    argv,
    call,
    do: act,
    state: async (name: string) => (await act("states", [name]))[name],
    /** Runs a script in the guest. `how` is the rest of a GuestCommand. */
    sh: async (name: string, script: string, how = {}, options = {}) =>
      call("exec", [name, { command: ["bash", "--norc", "-euo", "pipefail", "-c", script], ...how }], options),
  };
}
