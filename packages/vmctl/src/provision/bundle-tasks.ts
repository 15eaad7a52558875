import { Failure, t } from "@paddock/cli";
import { guestScript } from "./guest-files.ts";
import type { Inventory } from "./inventory.ts";
import type { Job } from "./job.ts";
import { type Plan, packingOf, type Step } from "./plan.ts";
import type { PinnedTool, Target } from "./target.ts";
import { furnishings, type Task } from "./tasks.ts";

export function fingerprint(value: unknown): string {
  const { createHash }: typeof import("node:crypto") = require("node:crypto");
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}

function announced({ spec, watcher }: Target, subject: string, hosts: string[], job: () => Job): Task {
  return {
    subject,
    hosts,
    perform(run) {
      watcher.step(t`${spec.name}: installing ${subject}`);
      return run(job());
    },
  };
}

function packageTasks(target: Target, wanted: readonly string[], { packages }: Inventory): Task[] {
  const missing = wanted.filter((word) => {
    const [name = "", version] = word.split("=");
    return version ? packages.get(name) !== version : !packages.has(name);
  });
  const job = () => ({ scripts: ["apt", "jobs/packages"], args: missing, asRoot: true });
  return missing.length > 0 ? [announced(target, missing.join(" "), [], job)] : [];
}

function stepTasks(target: Target, { bundle, versions }: Step, { stamps }: Inventory): Task[] {
  const { name, script, asRoot, isOwn, hosts } = bundle;
  if (!bundle.fitsContainers && target.driver.name === "podman") {
    const nextStep = t`take it out of the install list, or choose another driver`;
    throw new Failure(`${target.spec.name}: ${name}`, t`this bundle cannot work in a container`, nextStep);
  }
  // A new release of vmctl is no reason to install a toolchain again. A change to the user's own script is.
  const stamp = [...versions.map((version) => version || "default"), ...(isOwn ? [fingerprint(script)] : [])].join();
  if (!script || stamps.get(name) === stamp) return [];
  const subject = versions.map((version) => (version ? `${name}:${version}` : name)).join(" ");
  const job = () => ({
    scripts: [asRoot ? "apt" : "furnish", "jobs/bundle"],
    args: [name, stamp, ...versions],
    variables: { ...furnishings(), bundle_text: script },
    asRoot,
  });
  return [announced(target, subject, hosts, job)];
}

function toolTasks(target: Target, tool: PinnedTool, { stamps }: Inventory): Task[] {
  const { name, url, sha256, path = name } = tool;
  const [key, stamp] = [`tool.${name}`, `${sha256},${encodeURIComponent(path)}`];
  if (stamps.get(key) === stamp) return [];
  const job = () => ({
    scripts: ["furnish", "jobs/bundle"],
    args: [key, stamp, ""],
    variables: {
      ...furnishings(),
      bundle_text: guestScript("tool"),
      tool_name: name,
      tool_url: url,
      tool_sha256: sha256,
      tool_packing: packingOf(tool).packing,
      tool_path: path,
    },
  });
  const redirects = new URL(url).host === "github.com" ? ["release-assets.githubusercontent.com"] : [];
  return [announced(target, name, [url, ...redirects], job)];
}

/** What of a plan a guest still lacks. */
export const bundleTasks = (target: Target, plan: Plan, inventory: Inventory): Task[] => [
  ...packageTasks(target, plan.packages, inventory),
  ...plan.steps.flatMap((step) => stepTasks(target, step, inventory)),
  ...plan.tools.flatMap((tool) => toolTasks(target, tool, inventory)),
];
