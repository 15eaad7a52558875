import { useState } from "preact/hooks";
import type { ForkName, ForkState, Project } from "../../src/api.ts";
import { goTo, type Loaded, linkTo, useCall } from "../hooks.ts";
import { Awaited, Badge, Empty, Heading, Notes, type Tone } from "../parts/notes.tsx";
import { Text } from "../parts/text.tsx";
import { ago } from "../wording.ts";
import { Discard } from "./discard.tsx";

const TONES: Record<ForkState["state"], Tone> = {
  "in use": "info",
  "not applied": "warn",
  "has commits": "warn",
  "has other work": "warn",
  applied: "good",
  unchanged: "plain",
};

export const originOf = ({ ran, created }: ForkName): string => [ran, ago(created)].filter(Boolean).join(" · ");

interface RowProps {
  fork: ForkName;
  /** Undefined where there is nothing to compare it with. */
  isChosen: boolean | undefined;
  onChoose(): void;
  onGone(): void;
}

function ForkRow({ fork, isChosen, onChoose, onGone }: RowProps) {
  const { data, problem } = useCall("forkState", { fork: fork.ticket });
  const details = (data?.work ?? problem ?? ["Looking…"]).join(", ");
  return (
    <li class="fork-row">
      {isChosen !== undefined && (
        <input type="checkbox" aria-label={`Compare ${fork.name}`} checked={isChosen} onChange={onChoose} />
      )}
      <div class="fork-name">
        <a href={linkTo("forks", fork.ticket)}>
          <Text>{fork.name}</Text>
        </a>
        <div class="muted">
          <Text>{originOf(fork)}</Text>
        </div>
      </div>
      <div class="fork-state">
        {data && <Badge tone={TONES[data.state]}>{data.state}</Badge>}
        {problem && <Badge tone="bad">cannot be read</Badge>}
        <span class="muted">
          <Text>{data?.state === "not applied" ? details.replace(" not applied", "") : details}</Text>
        </span>
      </div>
      <div class="actions">
        <a class="button" href={linkTo("forks", fork.ticket)} aria-label={`Review ${fork.name}`}>
          Review
        </a>
        <Discard fork={fork} onGone={onGone} />
      </div>
    </li>
  );
}

function ProjectForks({ project, onGone }: { project: Project; onGone(): void }) {
  const [ticked, setTicked] = useState<string[]>([]);
  const { forks } = project;
  const chosen = ticked.filter((one) => forks.some(({ ticket }) => ticket === one));
  const toggle = (ticket: string) =>
    setTicked(chosen.includes(ticket) ? chosen.filter((one) => one !== ticket) : [...chosen.slice(-1), ticket]);
  return (
    <section class="card">
      <div class="bar">
        <h2>
          <Text>{project.name}</Text>
        </h2>
        <span class="muted grow">
          <Text>{project.path}</Text> {!project.exists && <Badge tone="bad">gone</Badge>}
        </span>
        {forks.length > 1 && (
          <button type="button" disabled={chosen.length < 2} onClick={() => goTo("forks", ...chosen)}>
            {chosen.length < 2 ? "Tick two to compare" : "Compare the two"}
          </button>
        )}
      </div>
      <Notes tone="bad" notes={project.problems} />
      <ul class="rows">
        {forks.map((fork) => (
          <ForkRow
            key={fork.ticket}
            fork={fork}
            isChosen={forks.length > 1 ? chosen.includes(fork.ticket) : undefined}
            onChoose={() => toggle(fork.ticket)}
            onGone={onGone}
          />
        ))}
      </ul>
    </section>
  );
}

export function Forks({ projects }: { projects: Loaded<Project[]> }) {
  const [round, setRound] = useState(0);
  function reload(): void {
    projects.reload();
    setRound(round + 1);
  }
  function list(all: Project[]) {
    const shown = all.filter(({ forks, problems }) => forks.length + problems.length > 0);
    if (shown.length > 0)
      return shown.map((one) => <ProjectForks key={one.ticket + round} project={one} onGone={projects.reload} />);
    return (
      <Empty icon="forks" title="No forks yet" command="confine claude">
        Start an agent in a project's folder. It works in a fork, and what it changed shows up here.
      </Empty>
    );
  }
  return (
    <div class="column">
      <Heading title="Forks" about="What agents have done, each in its own copy of a project.">
        <button type="button" onClick={reload}>
          Reload
        </button>
      </Heading>
      <Awaited loaded={projects}>{list}</Awaited>
    </div>
  );
}
