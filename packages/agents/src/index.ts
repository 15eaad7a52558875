export type * from "./agent.ts";
export * from "./claude-state.ts";
export * from "./json.ts";
export * from "./known.ts";
export * from "./recipe.ts";
export * from "./start.ts";
