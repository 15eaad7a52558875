import { findProgram } from "@paddock/sys";
import type { Driver, DriverName, DriverOptions } from "./driver.ts";

const LOADERS: Record<DriverName, () => Promise<(options: DriverOptions) => Driver>> = {
  multipass: async () => (await import("./multipass/driver.ts")).multipassDriver,
  podman: async () => (await import("./podman/driver.ts")).podmanDriver,
  qemu: async () => (await import("./qemu/driver.ts")).qemuDriver,
};

/** Loads a driver's code, and that of no other. */
export async function driverNamed(name: DriverName, options: DriverOptions = {}): Promise<Driver> {
  return (await LOADERS[name]())(options);
}

/** For a new machine whose config names no driver. One that exists keeps the driver in its record. */
export const defaultDriver = (): DriverName => (findProgram("multipass") ? "multipass" : "qemu");
