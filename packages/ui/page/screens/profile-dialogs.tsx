import { useState } from "preact/hooks";
import type { Output, Profiles, Project } from "../../src/api.ts";
import { call } from "../client.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Text } from "../parts/text.tsx";

interface Asking {
  /** With the profile to show next. */
  onDone(name?: string): void;
  onClose(): void;
}

type AboutOne = Asking & { name: string };

const NameField = () => (
  <label>
    Name
    <input name="name" required autocomplete="off" spellcheck={false} placeholder="review" />
  </label>
);

export const CreateProfile = ({ choices, onDone, onClose }: Asking & { choices: Profiles }) => (
  <Dialog
    title="New profile"
    verb="Create"
    onSubmit={({ name = "", agent = "", preset = "" }) => call("createProfile", { name, agent, preset }).then(onDone)}
    onClose={onClose}
  >
    <NameField />
    <label>
      Agent
      <select name="agent">
        {choices.agents.map((agent) => (
          <option key={agent} selected={agent === "claude"}>
            {agent}
          </option>
        ))}
      </select>
    </label>
    <fieldset>
      <legend>Preset</legend>
      {choices.presets.map(({ name, about }) => (
        <label key={name} class="preset">
          <input type="radio" name="preset" value={name} defaultChecked={name === "blank"} />
          <strong>{name}</strong>
          <span class="muted">{about}</span>
        </label>
      ))}
    </fieldset>
  </Dialog>
);

export const CopyProfile = ({ name: from, onDone, onClose }: AboutOne) => (
  <Dialog
    title={`Copy ${from}`}
    verb="Copy"
    onSubmit={({ name = "" }) => call("copyProfile", { from, name }).then(onDone)}
    onClose={onClose}
  >
    <p>The copy gets the prompt, settings, hooks and MCP servers, but not the login or the history.</p>
    <NameField />
  </Dialog>
);

export const RemoveProfile = ({ name, onDone, onClose }: AboutOne) => (
  <Dialog
    title={`Remove ${name}?`}
    verb="Remove"
    isGrave
    onSubmit={() => call("removeProfile", { name }).then(() => onDone())}
    onClose={onClose}
  >
    <p>Its prompt, settings, login and history will be deleted for good.</p>
  </Dialog>
);

export function LaunchProfile({ name, projects, onClose }: Omit<AboutOne, "onDone"> & { projects: Project[] }) {
  const [outcome, setOutcome] = useState<Output<"launch">>();
  const present = projects.filter(({ exists }) => exists);
  const command = outcome?.command ?? (present.length === 0 ? `confine -p ${name}` : undefined);
  const [isCopied, setCopied] = useState(false);
  function explanation(): string {
    if (!outcome) return "No project is known yet. Run this in a project's folder:";
    return outcome.isOpened ? "A new terminal is running this:" : "No terminal could be opened. Run this in one:";
  }
  return (
    <Dialog
      title={`Launch ${name}`}
      verb={command ? undefined : "Launch"}
      onSubmit={({ project = "", fork = "" }) => call("launch", { name, project, fork }).then(setOutcome)}
      onClose={onClose}
    >
      {command ? (
        <>
          <p role="status">{explanation()}</p>
          <pre class="command">
            <Text>{command}</Text>
          </pre>
          <button type="button" onClick={() => navigator.clipboard.writeText(command).then(() => setCopied(true))}>
            {isCopied ? "Copied" : "Copy the command"}
          </button>
        </>
      ) : (
        <>
          <label>
            Project
            <select name="project">
              {present.map(({ ticket, path }) => (
                <option key={ticket} value={ticket}>
                  {path}
                </option>
              ))}
            </select>
          </label>
          <label>
            Name of the fork
            <input
              name="fork"
              autocomplete="off"
              spellcheck={false}
              placeholder="Leave empty for a new, numbered one"
            />
          </label>
        </>
      )}
    </Dialog>
  );
}
