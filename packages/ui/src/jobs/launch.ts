import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as after } from "node:timers/promises";
import { listSessions, openProfile } from "@paddock/agents";
import { exitOf, findTrustedProgram, startProgram } from "@paddock/bridges";
import { shellWord } from "@paddock/cli";
import { namedForkPath } from "@paddock/forks";
import { uniqueName } from "@paddock/sys";
import { type Context, job, text } from "../job.ts";
import { terminalCommands } from "../terminals.ts";

/** A terminal that cannot open its window has ended by then. */
const PATIENCE_MS = 1500;

/** These decide which agents and profiles are found. No other variable is written down, since it may be a key. */
const CARRIED = /^(PATH|XDG_(CONFIG|DATA|STATE|CACHE)_HOME)$/;

const lineOf = (folder: string, words: string[]) => `cd ${shellWord(folder)} && ${words.map(shellWord).join(" ")}`;

function scriptOf(line: string): string {
  const variables = Object.entries(process.env).filter(([name]) => CARRIED.test(name));
  const exports = variables.map(([name, value = ""]) => `export ${name}=${shellWord(value)}`);
  // The shell at the end keeps the window, and what confine said last, in sight.
  return ["#!/bin/sh", 'rm -f -- "$0"', ...exports, "trap : INT", line, `exec "\${SHELL:-/bin/sh}"`, ""].join("\n");
}

async function openInTerminal(line: string, source: string, { state }: Context): Promise<boolean> {
  const used = listSessions(state).map(({ fork, project }) => fork ?? project);
  const desk = { writable: [...new Set([source, ...used])] };
  const script = join(state, `launch-${uniqueName()}.command`);
  const commands = terminalCommands(process, script).filter(([name = ""]) => findTrustedProgram(desk, name));
  mkdirSync(state, { recursive: true, mode: 0o700 });
  writeFileSync(script, scriptOf(line), { mode: 0o700, flag: "wx" });
  for (const command of commands) {
    const terminal = startProgram(desk, command);
    terminal.unref();
    if ((await Promise.race([exitOf(terminal), after(PATIENCE_MS, 0)])) === 0) return true;
    // The script removes itself, so it has run whatever the terminal says.
    if (!existsSync(script)) return true;
  }
  rmSync(script, { force: true });
  return false;
}

export const launchJobs = [
  job("launch", { name: text, project: text, fork: text }, async ({ name, project, fork }, context) => {
    const source = context.tickets.read("project", project);
    const forkName = fork.trim();
    if (forkName) namedForkPath(source, forkName);
    const args = ["-p", openProfile(name).name, ...(forkName ? [`--name=${forkName}`] : [])];
    const isOpened = await openInTerminal(lineOf(source, [...context.command, ...args]), source, context);
    return { command: lineOf(source, ["confine", ...args]), isOpened };
  }),
];
