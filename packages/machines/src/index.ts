export type * from "./driver.ts";
export * from "./drivers.ts";
export * from "./guest-command.ts";
export * from "./keys.ts";
export * from "./programs.ts";
export * from "./records.ts";
export * from "./shell-words.ts";
export * from "./socket-path.ts";
export * from "./trace.ts";
