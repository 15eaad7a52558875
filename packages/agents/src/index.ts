export type { Agent, Role, Roles } from "./agent.ts";
export * from "./claude.ts";
export * from "./claude-state.ts";
export * from "./known.ts";
