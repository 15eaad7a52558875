import {
  allowOnly,
  allowOperands,
  type Call,
  count,
  type ExitStatus,
  nearPath,
  notice,
  UsageError,
} from "@paddock/cli";
import { accept } from "@paddock/planted";
import { chooseTier } from "@paddock/sandbox";
import type { command } from "./command.ts";
import type { Host } from "./host.ts";

type ConfineCall = Call<typeof command>;
type OptionName = keyof ConfineCall["options"];

/** A way to call confine that has nothing to do with a project. */
interface Form {
  with?: OptionName[];
  /** How many operands it takes at most. */
  operands?: number;
  run(options: ConfineCall["options"], operands: string[], host: Host): ExitStatus | Promise<ExitStatus>;
}

const profiles = () => import("./profiles/commands.ts");

const FORMS: Partial<Record<OptionName, Form>> = {
  accept: {
    run(options, _, host) {
      const { root, paths } = accept(host.state, options.accept as string);
      notice(`put back ${count(paths.length, "file")} in ${nearPath(root)}`);
      return 0;
    },
  },
  approve: { with: ["json"], run: async ({ json }) => (await import("./bridges/approve.ts")).approve(json) },
  doctor: { run: async () => (await import("./doctor/doctor.ts")).doctor(chooseTier()) },
  ui: { run: async (_, __, host) => (await import("./ui/start.ts")).startUi(host) },
  profiles: { with: ["json"], run: async ({ json }) => (await profiles()).showProfiles(json) },
  presets: { with: ["json"], run: async ({ json }) => (await profiles()).showPresets(json) },
  "new-profile": {
    with: ["preset"],
    operands: 3,
    run: async (options, operands) =>
      (await profiles()).newProfile(options["new-profile"] as string, options.preset, operands),
  },
  "edit-profile": {
    operands: 9,
    run: async (options, operands) => (await profiles()).editProfile(options["edit-profile"] as string, operands),
  },
  "rm-profile": {
    with: ["force"],
    run: async (options, _, host) =>
      (await profiles()).rmProfile(options["rm-profile"] as string, options.force, host.state),
  },
  sessions: {
    with: ["json"],
    run: async ({ json }, _, host) => (await import("./show-sessions.ts")).showSessions(host.state, json),
  },
};

/** The form that a call has, ready to run. Undefined for a call that is about a project. */
export function formOf(call: ConfineCall): ((host: Host) => ExitStatus | Promise<ExitStatus>) | undefined {
  const { given, options, rest = [] } = call;
  const [name, form] = Object.entries(FORMS).find(([name]) => given.has(name)) ?? [];
  if (name && form) {
    allowOnly(call, `--${name}`, [name, ...(form.with ?? [])]);
    allowOperands(rest, form.operands ?? 0);
    return (host) => form.run(options, rest, host);
  }
  const stray = ["json", "preset", ...(options.trust ? [] : ["force"])].find((option) => given.has(option));
  if (stray) throw new UsageError(`--${stray}`, "does not go with a run");
  return undefined;
}
