import { fstatSync } from "node:fs";
import { isTerminal } from "@paddock/cli";

/** The terminals on this process's standard streams, as device numbers. */
export const ownTerminals = (): number[] => [0, 1, 2].filter(isTerminal).map((fd) => fstatSync(fd).rdev);
