import { formatSize, t } from "@paddock/cli";
import type { State } from "@paddock/machines";

type Resources = State["resources"];

export const RESOURCES = ["cpu", "ram", "disk"] as const;

export const showResource = (kind: keyof Resources, amount: number): string =>
  kind === "cpu" ? String(amount) : formatSize(amount);

/** A phrase for each resource in which a machine differs from its config. */
export const resourceDifferences = (real: Resources, wanted: Required<Resources>): string[] =>
  RESOURCES.flatMap((kind) => {
    const amount = real[kind];
    if (amount === undefined) return [];
    const [has, wants] = [showResource(kind, amount), showResource(kind, wanted[kind])];
    return has === wants ? [] : [t`${kind} is ${has}, and the config says ${wants}`];
  });

/** A phrase for each resource that a start has changed. */
export const resourceChanges = (before: Resources, after: Resources): string[] =>
  RESOURCES.flatMap((kind) => {
    const [was, is] = [before[kind], after[kind]];
    if (was === undefined || is === undefined || was === is) return [];
    return [t`${kind} went from ${showResource(kind, was)} to ${showResource(kind, is)}`];
  });
