import { useMemo } from "preact/hooks";
import type { Changes, FileChange, ForkName, Project, Ticket } from "../../src/api.ts";
import { type Loaded, linkTo, useCall } from "../hooks.ts";
import { Badge, Empty, Heading, Notes, Waiting } from "../parts/notes.tsx";
import { Scroller } from "../parts/scroller.tsx";
import { Text } from "../parts/text.tsx";
import { DiffOfFile } from "../review/file-diff.tsx";
import { FileList, Kind, useCurrent } from "../review/file-list.tsx";
import { RunsItself } from "../review/review.tsx";
import { count } from "../wording.ts";
import { forkIn, UnderForks } from "./fork.tsx";

interface Attempt {
  fork: ForkName;
  changes: Changes;
  byKey: Map<string, FileChange>;
}

function Column({ attempt: { fork, changes, byKey }, path }: { attempt: Attempt; path: string }) {
  const file = byKey.get(path);
  return (
    <div class="pane">
      <div class="bar">
        <h2>
          <Text>{fork.name}</Text>
        </h2>
        <span class="muted grow">{count(changes.files.length, "file")}</span>
        <a class="button" href={linkTo("forks", fork.ticket)} aria-label={`Review and apply ${fork.name}`}>
          Review and apply
        </a>
      </div>
      <Notes tone="plain" notes={changes.notes} />
      <Scroller key={path} label={`Changes in ${fork.name}`}>
        {file && <RunsItself file={file} />}
        {file ? (
          <DiffOfFile comparison={changes.comparison} file={file} isSplit={false} isWholeFile={false} />
        ) : (
          <p class="diff-note">This attempt left the file alone.</p>
        )}
      </Scroller>
    </div>
  );
}

const resultOf = (file: FileChange | undefined) => file?.stamp?.split(" ")[0];

function Both({ attempts, files }: { attempts: Attempt[]; files: FileChange[] }) {
  const [current, open] = useCurrent(files);
  function marks({ key }: FileChange) {
    const [left, right] = attempts.map(({ byKey }) => byKey.get(key));
    return (
      <>
        {resultOf(left) === resultOf(right) && <Badge tone="plain">same</Badge>}
        <Kind kind={left?.kind} />
        <Kind kind={right?.kind} />
      </>
    );
  }
  return (
    <div class="review card">
      <FileList files={files} current={current} onOpen={open} marks={marks} />
      {attempts.map((attempt) => (
        <Column key={attempt.fork.ticket} attempt={attempt} path={current.key} />
      ))}
    </div>
  );
}

export function Attempts({ projects, tickets }: { projects: Loaded<Project[]>; tickets: [Ticket, Ticket] }) {
  const left = useCall("forkChanges", { fork: tickets[0], all: true, isGlance: false });
  const right = useCall("forkChanges", { fork: tickets[1], all: true, isGlance: false });
  const [attempts, files] = useMemo(() => {
    const loaded = [left, right].flatMap(({ data: changes }, at): Attempt[] => {
      const fork = forkIn(projects, tickets[at] as Ticket);
      return fork && changes ? [{ fork, changes, byKey: new Map(changes.files.map((one) => [one.key, one])) }] : [];
    });
    const union = new Map(loaded.flatMap(({ byKey }) => [...byKey]));
    return [loaded, [...union.values()].sort((a, b) => (a.key < b.key ? -1 : 1))];
  }, [left.data, right.data, projects.data]);

  function content() {
    if (attempts.length < 2) return !(left.problem || right.problem) && <Waiting />;
    if (files.length === 0) return <Empty icon="forks" title="Neither has changed a file" />;
    return <Both attempts={attempts} files={files} />;
  }
  function reload(): void {
    left.reload();
    right.reload();
  }
  return (
    <div class="wide">
      <Heading title={<UnderForks>Two attempts</UnderForks>} about="What each did to a file since it was forked.">
        <button type="button" onClick={reload}>
          Reload
        </button>
      </Heading>
      <Notes tone="bad" notes={[left.problem, right.problem]} />
      {content()}
    </div>
  );
}
