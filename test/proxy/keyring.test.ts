import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect } from "vitest";
import { lacks } from "../fixtures/needs.ts";
import { checkout, test } from "../fixtures/world.ts";

const READ = `require("./proxy.cjs").readSecrets(["KEY"], { KEY: { keyring: { service: "-my service", account: "me" } } })
  .then(({ variables }) => console.log(variables.KEY), ({ message }) => console.log(message))`;

const SESSION = `
printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
trap "kill $!" EXIT
until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets >/dev/null 2>&1; do sleep 0.05; done
node -e "$1"
printf stored-value | secret-tool store --label test -- service "-my service" account me
node -e "$1"`;

test.skipIf(lacks("secret-tool", "gnome-keyring-daemon", "dbus-run-session"))(
  "a secret comes from the keyring",
  async ({ world }) => {
    const entryPoints = [join(checkout, "packages/proxy/src/secrets/read.ts")];
    buildSync({
      entryPoints,
      outfile: join(world.path, "proxy.cjs"),
      bundle: true,
      platform: "node",
      external: ["koffi"],
    });
    const { stdout } = await world.run("dbus-run-session", "--", "sh", "-ec", SESSION, "sh", READ, {
      env: { XDG_RUNTIME_DIR: world.path },
    });
    expect(stdout).toBe("KEY: secret-tool: ended with 1\nstored-value");
  },
);
