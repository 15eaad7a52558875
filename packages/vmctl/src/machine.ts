import { type Driver, defaultDriver, driverNamed, readRecord, type Spec, type State } from "@paddock/machines";
import type { Config, Vm } from "./config/types.ts";

/** A VM of the config, with the means to act on it. */
export interface Machine {
  vm: Vm;
  spec: Spec;
  driver: Driver;
}

/** As much of a machine as it takes to end it. The config need not name it any more. */
export interface Handle {
  vm: Pick<Vm, "name">;
  driver: Driver;
}

export async function machineOf(config: Config, vm: Vm): Promise<Machine> {
  const { name, cpu, ram, disk, image, cloudInit, net } = vm;
  const driverName = vm.driver ?? readRecord(name)?.driver ?? defaultDriver();
  const driver = await driverNamed(driverName, { keysFolder: config.global.sshKeysFolder });
  return { vm, spec: { name, cpu, ram, disk, image, cloudInit, net }, driver };
}

/** In the order of `machines`, with one call to each driver. */
export async function statesOf(machines: readonly Handle[]): Promise<State[]> {
  const drivers = new Map(machines.map(({ driver }) => [driver.name, driver]));
  const answers = await Promise.all(
    Array.from(drivers.values(), (driver) =>
      driver.states(machines.filter((one) => one.driver.name === driver.name).map(({ vm }) => vm.name)),
    ),
  );
  const states = new Map(answers.flatMap((answer) => [...answer]));
  return machines.map(({ vm }) => states.get(vm.name) as State);
}

export async function withStates<M extends Handle>(machines: readonly M[]): Promise<[M, State][]> {
  const states = await statesOf(machines);
  return machines.map((machine, at) => [machine, states[at] as State]);
}

export const stateOfMachine = async (machine: Handle): Promise<State> => (await statesOf([machine]))[0] as State;
