export * from "./check.ts";
export * from "./nearest.ts";
export * from "./read.ts";
export * from "./shapes.ts";
export * from "./yaml.ts";
