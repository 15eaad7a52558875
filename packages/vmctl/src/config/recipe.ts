import { type Agent, agentNamed, allAgents } from "@paddock/agents";

/** The other builds of codex behave as codex does. */
export const recipeName = (type: string): string => type.replace(/^codex-glibc(-prebuilt)?$/, "codex");

export const hasRecipe = (type: string): boolean => allAgents().some(({ name }) => name === recipeName(type));

export const recipeOf = (type: string): Agent => agentNamed(recipeName(type));
