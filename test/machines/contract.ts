import { afterAll, beforeAll, test } from "vitest";
import { commandContract } from "./contract-commands.ts";
import { lifeContract, oneBootContract } from "./contract-life.ts";
import { shareContract } from "./contract-shares.ts";
import { driverIn } from "./remote.ts";

/**
 * What every driver must do, as tests that follow each other on one machine. It takes three boots, or one with
 * `isOneBoot`. `open` gives a world whose programs run as a user other than root, and what the Spec should hold.
 * `refuses` lists what the driver must turn down instead: "net", "running save" and "images".
 * The result has `world`, `spec`, `driver` and `sh` once the tests run, for more tests in `alsoWhileRunning`.
 */
export function driverContract({
  driver,
  open,
  timeout = 240_000,
  isOneBoot = false,
  refuses = [],
  alsoWhileRunning = () => {},
}) {
  const machine = { refuses, test: (name: string, body) => test(name, body, timeout) };

  beforeAll(async () => {
    const { world, spec } = await open();
    machine.world = world;
    machine.spec = {
      name: "paddock-test",
      cpu: 1,
      ram: 2 ** 30,
      disk: 5 * 2 ** 30,
      cloudInit: {},
      net: "open",
      ...spec,
    };
    machine.name = machine.spec.name;
    machine.driver = driverIn(world, driver);
    machine.sh = (...args) => machine.driver.sh(machine.name, ...args);
    machine.status = async () => (await machine.driver.state(machine.name)).status;
  }, timeout);

  afterAll(async () => {
    for (const name of machine.driver ? [machine.name, `${machine.name}-copy`] : []) {
      await machine.driver.call("destroy", [name], { reject: false });
    }
    await machine.world?.remove();
  }, timeout);

  oneBootContract(machine);
  commandContract(machine);
  shareContract(machine);
  alsoWhileRunning(machine);
  if (!isOneBoot) lifeContract(machine);
  return machine;
}
