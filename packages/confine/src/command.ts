import type { Command } from "@paddock/cli";

/** Every lower status may be the command's own. */
export const OWN_FAILURE = 125;

export const command = {
  name: "confine",
  summary: "run a command locked into a fork of the project",
  usage: [
    "[OPTION]... [-n NAME | --rm | -d DIR] [-p PROFILE] [--] [COMMAND [ARG...]]",
    "--explain | --why PATH|HOST  [OPTION]... [COMMAND [ARG...]]",
    "--profiles | --presets | --sessions  [--json]",
    "--new-profile NAME [--preset PRESET] AGENT",
    "--edit-profile NAME | --rm-profile NAME [--force]",
    "--accept NAME | --approve | --doctor",
  ],
  operands: "command",
  options: {
    write: { short: "w", value: "PATH", repeats: true, complete: "file", help: "let the command change PATH" },
    read: { short: "r", value: "PATH", repeats: true, complete: "file", help: "let the command read PATH" },
    env: { short: "e", value: "NAME[=VALUE]", repeats: true, complete: "variable", help: "pass or set a variable" },
    socket: { value: "PATH", repeats: true, complete: "file", help: "let the command connect to a UNIX socket" },
    name: { short: "n", value: "NAME", help: "make the fork PROJECT.NAME, or go back into it" },
    rm: { help: "afterwards save the fork's work, and remove the fork" },
    dir: { short: "d", value: "DIR", complete: "folder", help: "work in DIR itself, without a fork" },
    profile: { short: "p", value: "PROFILE", help: "run an agent with the settings, login and options of PROFILE" },
    net: {
      value: "HOST,...",
      repeats: true,
      complete: ["open", "none", "agent", "npm", "pypi", "crates", "github"],
      help: "reach only these hosts or sets; or open, none, agent",
    },
    port: { value: "[HOST_PORT:]PORT", repeats: true, help: "publish a port from inside on the host's loopback" },
    secret: { value: "NAME", repeats: true, complete: "variable", help: "let the command use a secret unseen" },
    allow: {
      value: "BRIDGE",
      repeats: true,
      complete: ["open", "clipboard", "ssh", "gh", "browser", "view"],
      help: "turn on a bridge to the host",
    },
    yolo: { help: "turn the agent's confirmations off" },
    lockdown: { help: "the agent's hosts only; no bridges, hooks, project config or lasting caches" },
    explain: { help: "show what would be open, and run nothing" },
    why: { value: "PATH|HOST", complete: "file", help: "say whether it would be open, and what decides" },
    accept: { value: "NAME", help: "put back what was set aside after a run" },
    approve: { help: "answer the questions that runs are waiting on" },
    doctor: { help: "name the sandbox that this machine gives, and try each promise" },
    sessions: { help: "list every launch" },
    profiles: { help: "list the profiles" },
    presets: { help: "list the presets for new profiles" },
    "new-profile": { value: "NAME", help: "make a profile for AGENT" },
    preset: { value: "PRESET", help: "start the new profile from PRESET" },
    "edit-profile": { value: "NAME", help: "open a profile's files in $EDITOR" },
    "rm-profile": { value: "NAME", help: "remove a profile, with its login and history" },
    force: { help: "remove the profile without asking" },
    json: { help: "print a listing as JSON" },
  },
} as const satisfies Command;
