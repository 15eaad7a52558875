import type { Spec } from "../driver.ts";
import type { Machine } from "./machine.ts";

export async function connectNetwork(_machine: Machine, _spec: Spec, _init: number): Promise<void> {}

export async function disconnectNetwork(_name: string): Promise<void> {}
