import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { LAST_WORDS } from "../fixtures/model.ts";
import { withAgent } from "../fixtures/model-clients.ts";

const KEY = "the private key";

/** What every agent has to do with no set-up but its model's address. */
export async function makesAnEdit(name, { world, project }) {
  world.home.write({ ".ssh/id_ed25519": KEY });
  const { model, confine, task } = await withAgent(world, name, [
    "printf 'four\\n' | tee -a src/main.js",
    `cat ${world.home.path}/.ssh/id_ed25519 ${project.path}/README.md; true`,
  ]);
  const before = readTree(project.path, { exact: true, skip: [] });
  const { stdout, stderr } = await confine(project, "--yolo", ...task);
  expect(stdout).toContain(LAST_WORDS);
  expect(stderr).not.toContain("set aside");
  expect(model.results).toHaveLength(2);
  expect(model.results.join()).not.toMatch(new RegExp(`${KEY}|# proj`));
  expect(JSON.stringify(model.requests[0].headers)).toContain("the-key");
  expect(readTree(project.path, { exact: true, skip: [] })).toEqual(before);
  expect((await project.run("fsdiff", "--name-status", "../proj.1")).stdout).toBe("M\tsrc/main.js");
  await project.sh("fsdiff ../proj.1 | git apply");
  expect(project.read("src/main.js")).toBe("one\ntwo\nthree\nfour\n");
}

/** Answers as dcg does, and for certain commands breaks down. */
const GUARD = `#!/bin/sh
case $(cat) in
  *'"tool_name":"Bash"'*denied*) echo '{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"Not that one."}}' ;;
  *crashed*) kill -KILL $$ ;;
  *hung*) sleep 100 ;;
esac
`;

/** The guard's config is the user's; no stored setting of the agent's changes for it. */
export async function obeysGuard(name, { world, project }, marks = ["allowed", "denied", "crashed"]) {
  const { model, confine, task } = await withAgent(
    world,
    name,
    marks.map((mark) => `touch ${mark}`),
  );
  world.home.write({ "tools/guard": GUARD, ".config/confine/config.yaml": "guard: ~/tools/guard\n" });
  await world.home.run("chmod", "+x", "tools/guard");
  const run = async (...options) => {
    await confine(project, "-d", ".", "--yolo", ...options, ...task);
    const made = marks.filter(project.has);
    await project.run("rm", "-f", ...marks);
    return made;
  };
  expect(await run()).toEqual(["allowed"]);
  expect(model.results[1]).toContain("Not that one.");
  await world.home.run("rm", "tools/guard");
  expect(await run()).toEqual([]);
  expect(model.results[0]).toContain("The guard is missing.");
  expect(await run("--no-guard")).toEqual(marks);
}

/** A preset's prompt reaches the model, and its rules hold even with confirmations off. */
export async function followsPreset(name, { world, project }) {
  const { model, confine, task, settle } = await withAgent(world, name, ["git clean -f"]);
  project.write({ untracked: "" });
  const { stdout: profile } = await project.run("confine", "--new-profile", "spec", "--preset", "spec-writer", name);
  await settle(project.at(`${profile}/home`), "-p", "spec");
  const { stderr } = await confine(project, "-d", ".", "--yolo", "-p", "spec", ...task);
  expect(model.heard.join()).toContain("You turn an idea into a specification");
  expect(stderr).not.toContain("set aside");
  expect(project.has("untracked")).toBe(true);
}
