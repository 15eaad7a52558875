import { type Driver, defaultDriver, driverNamed, readRecord, type Spec, type State } from "@paddock/machines";
import type { Config, Vm } from "./config/types.ts";

/** A VM of the config, with the means to act on it. */
export interface Machine {
  vm: Vm;
  spec: Spec;
  driver: Driver;
}

export async function machineOf(config: Config, vm: Vm): Promise<Machine> {
  const { name, cpu, ram, disk, image, cloudInit, net } = vm;
  const driverName = vm.driver ?? readRecord(name)?.driver ?? defaultDriver();
  const driver = await driverNamed(driverName, { keysFolder: config.global.sshKeysFolder });
  return { vm, spec: { name, cpu, ram, disk, image, cloudInit, net }, driver };
}

/** In the order of `machines`, with one call to each driver. */
export async function statesOf(machines: readonly Machine[]): Promise<State[]> {
  const drivers = new Map(machines.map(({ driver }) => [driver.name, driver]));
  const answers = await Promise.all(
    Array.from(drivers.values(), (driver) =>
      driver.states(machines.filter((one) => one.driver.name === driver.name).map(({ vm }) => vm.name)),
    ),
  );
  const states = new Map(answers.flatMap((answer) => [...answer]));
  return machines.map(({ vm }) => states.get(vm.name) as State);
}

export const stateOfMachine = async (machine: Machine): Promise<State> => (await statesOf([machine]))[0] as State;
