import { allOptions, type Command, type Completion, type Option } from "./command.ts";

const spellings = (name: string, { short }: Option): string[] => [...(short ? [`-${short}`] : []), `--${name}`];

function bashOffer(kind: Completion | undefined): string {
  if (!kind) return "COMPREPLY=()";
  const source =
    typeof kind === "string"
      ? { file: "-f", folder: "-d", command: "-c", variable: "-e" }[kind]
      : `-W '${kind.join(" ")}'`;
  return `while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen ${source} -- "$current")`;
}

export function bashCompletion(command: Command): string {
  const options = allOptions(command);
  const valued = options.filter(([, option]) => option.value);
  const pattern = (entries: typeof options) => entries.flatMap(([name, option]) => spellings(name, option)).join("|");
  const subcommands = Object.keys(command.subcommands ?? {});
  return `_${command.name}() {
  local current=\${COMP_WORDS[COMP_CWORD]} word at
  COMPREPLY=()
  for ((at = 1; at < COMP_CWORD; at++)); do
    case \${COMP_WORDS[at]} in
      ${pattern(valued)}) ((at++)) ;;
      ${command.operands === "command" ? "[!-]*" : "--"}) ${bashOffer("file")}; return ;;
    esac
  done
  case \${COMP_WORDS[COMP_CWORD - 1]} in
${valued.map((entry) => `    ${pattern([entry])}) ${bashOffer(entry[1].complete)}; return ;;`).join("\n")}
  esac
  if [[ $current == -* ]]; then
    ${bashOffer(options.flatMap(([name, option]) => spellings(name, option)))}
  else
    ${subcommands.length > 0 ? `((COMP_CWORD == 1)) && ${bashOffer(subcommands)}\n    ` : ""}${bashOffer(command.operands)}
  fi
}
complete -o filenames -F _${command.name} ${command.name}
`;
}

function zshOffer(kind: Completion | undefined): string {
  if (!kind) return " ";
  if (typeof kind !== "string") return `(${kind.join(" ")})`;
  return { file: "_files", folder: "_files -/", command: "_normal", variable: "_parameters" }[kind];
}

export function zshCompletion(command: Command): string {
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
  if (wraps) specs.push("(-)1:command:_command_names -e");
  specs.push(`*:${wraps ? ":" : ""}argument:${zshOffer(command.operands)}`);
  return `#compdef ${command.name}\n\n_arguments -s -S \\\n  ${specs.map(quoted).join(" \\\n  ")}\n`;
}
