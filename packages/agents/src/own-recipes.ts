import type { Recipe } from "./agent.ts";

export const withOwnRecipes = (builtIn: Record<string, Recipe>, _folder: string): Record<string, Recipe> => builtIn;
