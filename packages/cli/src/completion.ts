import { allOptions, type Command, type Completion, commandOf, type Option } from "./command.ts";

const spellings = (name: string, { short }: Option): string[] => [...(short ? [`-${short}`] : []), `--${name}`];

const partsOf = (command: Command): [string, Command][] =>
  Object.entries(command.parts ?? {}).map(([word, part]) => [word, commandOf(command, word, part)]);

const functionName = ({ name }: Command): string => `_${name.replaceAll(" ", "_")}`;

function bashOffer(kind: Completion | undefined): string {
  if (!kind) return "COMPREPLY=()";
  const source =
    typeof kind === "string"
      ? { file: "-f", folder: "-d", command: "-c", variable: "-e" }[kind]
      : `-W '${kind.join(" ")}'`;
  return `while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen ${source} -- "$current")`;
}

/** A part's function is told where its words begin. */
function bashFunction(command: Command, start: string): string {
  const options = allOptions(command);
  const valued = options.filter(([, option]) => option.value);
  const pattern = (entries: typeof options) => entries.flatMap(([name, option]) => spellings(name, option)).join("|");
  const subcommands = Object.keys(command.subcommands ?? {});
  const parts = partsOf(command);
  const handOver = parts.map(([word, part]) => `\n      ${word}) ${functionName(part)} $((at + 1)); return ;;`);
  return `${functionName(command)}() {
  local current=\${COMP_WORDS[COMP_CWORD]} word at
  COMPREPLY=()
  for ((at = ${start}; at < COMP_CWORD; at++)); do
    case \${COMP_WORDS[at]} in
      ${pattern(valued)}) ((at++)) ;;${handOver.join("")}
      ${command.operands === "command" ? "[!-]*" : "--"}) ${bashOffer("file")}; return ;;
    esac
  done
  case \${COMP_WORDS[COMP_CWORD - 1]} in
${valued.map((entry) => `    ${pattern([entry])}) ${bashOffer(entry[1].complete)}; return ;;`).join("\n")}
  esac
  if [[ $current == -* ]]; then
    ${bashOffer(options.flatMap(([name, option]) => spellings(name, option)))}
  else
    ${subcommands.length > 0 ? `((COMP_CWORD == 1)) && ${bashOffer(subcommands)}\n    ` : ""}${bashOffer(parts.length > 0 ? parts.map(([word]) => word) : command.operands)}
  fi
}
`;
}

export const bashCompletion = (command: Command): string =>
  [
    ...partsOf(command).map(([, part]) => bashFunction(part, "$1")),
    bashFunction(command, "1"),
    `complete -o filenames -F ${functionName(command)} ${command.name}\n`,
  ].join("");

function zshOffer(kind: Completion | undefined): string {
  if (!kind) return " ";
  if (typeof kind !== "string") return `(${kind.join(" ")})`;
  return { file: "_files", folder: "_files -/", command: "_normal", variable: "_parameters" }[kind];
}

function zshArguments(command: Command): string {
  const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
  const escaped = (text: string) => text.replace(/[[\]:\\]/g, "\\$&");
  const specs = allOptions(command).flatMap(([name, option]) =>
    spellings(name, option).map((spelling) => {
      const value = option.value ? `:${escaped(option.value)}:${zshOffer(option.complete)}` : "";
      return `${option.repeats ? "*" : ""}${spelling}[${escaped(option.help)}]${value}`;
    }),
  );
  const wraps = command.operands === "command";
  if (command.subcommands) {
    const words = Object.keys(command.subcommands).join(" ");
    specs.push(`1: :{compadd ${words}; ${zshOffer(command.operands)}}`);
  }
  if (command.parts) {
    const words = Object.entries(command.parts).map(([word, { summary }]) => `${word}\\:"${escaped(summary)}"`);
    specs.push(`(-)1:command:((${words.join(" ")}))`, "(-)*::argument:->part");
  } else {
    if (wraps) specs.push("(-)1:command:_command_names -e");
    specs.push(`*:${wraps ? ":" : ""}argument:${zshOffer(command.operands)}`);
  }
  return `_arguments -s -S \\\n  ${specs.map(quoted).join(" \\\n  ")}`;
}

export function zshCompletion(command: Command): string {
  const head = `#compdef ${command.name}\n\n`;
  if (!command.parts) return `${head}${zshArguments(command)}\n`;
  const cases = partsOf(command).map(([word, part]) => `${word}) ${zshArguments(part)} ;;\n`);
  return `${head}local context state state_descr line
local -A opt_args
${zshArguments(command)} && return
[[ $state == part ]] && case $words[1] in
${cases.join("")}esac
`;
}
