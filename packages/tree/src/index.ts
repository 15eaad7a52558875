export type { Copied } from "./copier.ts";
export * from "./copy-tree.ts";
export * from "./ignore-rules.ts";
export * from "./pack.ts";
export * from "./regenerated.ts";
export * from "./state-file.ts";
export * from "./version.ts";
export * from "./walk.ts";
