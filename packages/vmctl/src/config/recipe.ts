import { type Agent, agentNamed } from "@paddock/agents";

/** The other builds of codex behave as codex does. */
export const recipeOf = (type: string): Agent => agentNamed(type.replace(/^codex-glibc(-prebuilt)?$/, "codex"));
