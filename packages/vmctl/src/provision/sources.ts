import { type Agent, allAgents } from "@paddock/agents";
import { Failure, t } from "@paddock/cli";
import { recipeOf } from "../config/recipe.ts";
import { DOWNLOADER } from "./plan.ts";

/** How an agent gets into a guest. */
export interface Source {
  type: string;
  /** What a shell in the guest calls it. */
  command: string;
  check: string[];
  /** Keeps it from updating itself, and from calling home while it is checked. */
  env: Record<string, string>;
  /** Its file in guest/sources, and the variables that this reads. */
  script: string;
  variables: Record<string, string>;
  /** Words, as in an `install` list. */
  needs: string[];
  hosts: string[];
}

type Way = Pick<Source, "script" | "variables" | "needs" | "hosts">;

const GITHUB = ["github.com", "release-assets.githubusercontent.com"];

function releaseSetting(name: string, shape: RegExp): string {
  const variable = `AGSEKIT_CODEX_GLIBC_PREBUILT_${name}`;
  const value = process.env[variable]?.trim() ?? "";
  if (value === "" || shape.test(value)) return value;
  throw new Failure(variable, t`${value} cannot be part of a release's address`);
}

/** Builds of codex that link to glibc, so that proxychains has a hold on them. */
const CODEX_BUILDS = new Map<string, () => Way>([
  [
    "codex-glibc",
    () => ({
      script: "codex-source",
      variables: {},
      needs: [
        "rust",
        ..."build-essential pkg-config libssl-dev libcap-dev python3".split(" ").map((name) => `apt:${name}`),
      ],
      hosts: [...GITHUB, "static.rust-lang.org", "index.crates.io", "static.crates.io"],
    }),
  ],
  [
    "codex-glibc-prebuilt",
    () => ({
      script: "codex-release",
      variables: {
        release_repo: releaseSetting("REPO", /^\w[\w.-]*\/\w[\w.-]*$/),
        release_tag: releaseSetting("TAG", /^[a-z\d][\w.-]*$/i),
        release_asset: releaseSetting("ASSET", /^\w[\w.+-]*$/),
      },
      needs: [],
      hosts: GITHUB,
    }),
  ],
]);

export const agentTypes = (): string[] => [...allAgents().map(({ name }) => name), ...CODEX_BUILDS.keys()];

function wayOf({ name, install }: Agent): Way {
  if (!install) throw new Failure(name, t`its recipe does not say how to install it`, t`see paddock-agent(5)`);
  if (install.from === "script") {
    const variables = { agent_url: install.url, agent_folder: install.folder };
    return { script: "script", variables, needs: [], hosts: [install.url, ...GITHUB] };
  }
  if (install.from === "npm") {
    const variables = { agent_package: install.package };
    return { script: "npm", variables, needs: [], hosts: ["nodejs.org", "registry.npmjs.org"] };
  }
  return {
    script: "pypi",
    variables: { agent_package: install.package, agent_python: install.python },
    needs: ["apt:python3-pip", "apt:python3-venv"],
    hosts: ["pypi.org", "files.pythonhosted.org", ...GITHUB],
  };
}

export function sourceOf(typed: string): Source {
  const type = typed.trim().toLowerCase();
  const build = CODEX_BUILDS.get(type);
  const agent = recipeOf(type);
  const way = build?.() ?? wayOf(agent);
  return {
    ...way,
    needs: [...DOWNLOADER, "apt:git", ...way.needs],
    type: build ? type : agent.name,
    command: build ? type : agent.program,
    check: agent.check,
    env: { ...agent.off.updates?.env, ...agent.off.telemetry?.env },
    variables: { ...way.variables, agent_program: agent.program },
  };
}
