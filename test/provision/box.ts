import { afterAll, beforeAll } from "vitest";
import { makeContainerWorld } from "../fixtures/container.ts";
import { registry, serveMirror } from "./mirror.ts";
import { MIRRORS } from "./releases.ts";

export const PROXY_LOGIN = "someone:proxy-password-4711";

/** For the tests of one file: a world with a config of containers, whose downloads all go through the mirror. */
export function useBox() {
  const box = {
    world: undefined,
    mirror: undefined,
    /** Each VM is a container, and by default the only one is `box`. */
    configure({ vms = { box: {} }, ...rest } = {}) {
      const base = {
        driver: "podman",
        image: box.world.image,
        http_proxy: `http://${PROXY_LOGIN}@127.0.0.1:${box.mirror.port}`,
      };
      const all = Object.fromEntries(Object.entries(vms).map(([name, vm]) => [name, { ...base, ...vm }]));
      box.world.home.write({ ".config/vmctl/config.yaml": JSON.stringify({ vms: all, ...rest }) });
    },
    vmctl: (...args) => box.world.run("vmctl", ...args),
    /** The message of a call that has to fail. */
    refusal: (...args) =>
      box.vmctl(...args).then(
        ({ stdout }) => Promise.reject(new Error(`it succeeded: ${stdout}`)),
        ({ stderr }) => stderr,
      ),
    sh: async (script: string, vm = "box") => (await box.vmctl("exec", vm, "--", "sh", "-ec", script)).stdout,
  };
  beforeAll(async () => {
    box.mirror = await serveMirror();
    box.world = makeContainerWorld();
    Object.assign(box.world.env, MIRRORS, { npm_config_registry: registry() });
  }, 900_000);
  afterAll(() => {
    box.mirror?.close();
    box.world?.remove();
  });
  return box;
}
