import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Failure, nearPath, t } from "@paddock/cli";
import { readYaml } from "@paddock/config";
import type { Recipe } from "./agent.ts";
import { mergeSettings } from "./json.ts";
import { PLAIN_NAME } from "./profiles/profile.ts";
import { recipeSchema } from "./schema.ts";

/** These only ever protect, so a user's file adds to them, and what a later release adds still holds. */
const ADDED_TO = ["userFiles", "projectFiles", "logins", "codeKeys", "codeValues", "dotenvKeys", "privateSettings"];

function changed(recipe: Recipe | undefined, changes: object): Recipe {
  const kept = Object.entries(recipe ?? {}).filter(([key]) => ADDED_TO.includes(key));
  return { ...recipe, ...mergeSettings(Object.fromEntries(kept), { ...changes }) } as Recipe;
}

/** The built-in recipes, with those in `folder` added or laid over them. */
export function withOwnRecipes(builtIn: Record<string, Recipe>, folder: string): Record<string, Recipe> {
  const recipes = new Map(Object.entries(builtIn));
  const files = new Map<string, string>();
  for (const file of readdirSync(folder).sort()) {
    const name = /^([^.].*)\.(ya?ml|json)$/i.exec(file)?.[1]?.toLowerCase();
    const path = join(folder, file);
    const checked = name && readYaml(path, recipeSchema);
    if (!name || !checked) continue;
    if (!PLAIN_NAME.test(name))
      throw new Failure(nearPath(path), t`is not a name for an agent`, t`use up to 64 Latin letters, digits, - and _`);
    if (files.has(name))
      throw new Failure(nearPath(path), t`describes the same agent as ${files.get(name) ?? ""}`, t`remove one`);
    const recipe = changed(recipes.get(name), checked.value);
    if (!recipe.folders?.length)
      throw checked.mistake(["folders"], t`is missing`, t`name the agent's folder in the home: folders: .${name}`);
    const rival = [...recipes].find(
      ([other, { program = other }]) => other !== name && program === (recipe.program ?? name),
    );
    if (rival)
      throw checked.mistake(
        ["program"],
        t`is already the program of ${rival[0]}`,
        t`to change that agent, name the file ${rival[0]}.yaml`,
      );
    files.set(name, file);
    recipes.set(name, recipe);
  }
  return Object.fromEntries(recipes);
}
