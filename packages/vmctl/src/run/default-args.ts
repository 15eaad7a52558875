import type { Agent } from "@paddock/agents";

const nameOf = (word: string): string | undefined => /^--?[^-=][^=]*/.exec(word)?.[0];

/** The defaults, less each option that the user gives too, and less the values that follow such an option. */
function notOverridden(defaults: readonly string[], given: readonly string[]): string[] {
  const options = given.includes("--") ? given.slice(0, given.indexOf("--")) : given;
  const names = new Set(options.map(nameOf));
  let isDropping = false;
  return defaults.filter((word) => {
    const name = nameOf(word);
    const isDropped = name === undefined ? isDropping : names.has(name);
    if (name !== undefined) isDropping = isDropped && name === word;
    return !isDropped;
  });
}

/** The user's arguments after the config's. A subcommand stays first, and one that starts no session gets none. */
export function withDefaults(
  { subcommands }: Pick<Agent, "subcommands">,
  defaults: readonly string[],
  given: readonly string[],
) {
  const [first = ""] = given;
  if (subcommands?.others?.includes(first)) return [...given];
  const lead = subcommands?.sessions?.includes(first) ? [first] : [];
  const kept = notOverridden(defaults, given).filter((word, at) => at > 0 || word !== lead[0]);
  return [...lead, ...kept, ...given.slice(lead.length)];
}
