import { useState } from "preact/hooks";
import type { Output, Project, Restore, Snapshot, Ticket } from "../../src/api.ts";
import { goTo, type Loaded, useCall } from "../hooks.ts";
import { Awaited, Banner, Empty, Heading, Notes } from "../parts/notes.tsx";
import { Text } from "../parts/text.tsx";
import { count, moment } from "../wording.ts";
import { RestoreDialog } from "./restore.tsx";
import { OneSnapshot } from "./snapshot.tsx";
import { Timeline } from "./timeline.tsx";

const NoSnapshots = () => (
  <Empty icon="snapshots" title="No snapshots yet" command="snapshot --every 5m">
    Run this in a project's folder while an agent works there, and every step has a way back.
  </Empty>
);

/** Whether most of what went after the last snapshot before a wipe is back, by a restore or some other way. */
function useIsMended(project: Project, intact: Snapshot | undefined, snapshots: Snapshot[]) {
  const later = intact ? snapshots.slice(snapshots.indexOf(intact) + 1) : [];
  const isAsLarge = ({ counts }: Snapshot) => counts && intact?.counts && counts.files >= intact.counts.files;
  const isRefilled = later.slice(1).some(isAsLarge);
  const isRestored = intact && !isRefilled && later.some(({ beforeRestore }) => beforeRestore);
  const rest = useCall("restorePlan", isRestored ? { project: project.ticket, snapshot: intact.name, keys: [] } : null);
  const removed = Math.max(1, ...later.map(({ counts }) => counts?.removed ?? 0));
  const missing = rest.data?.counts.create ?? 0;
  return { isMended: isRefilled || (isRestored && !rest.problem && missing * 2 < removed), reload: rest.reload };
}

function History({ project, stored }: { project: Project; stored: Project[] }) {
  const timeline = useCall("timeline", { project: project.ticket });
  const wipe = useCall("beforeWipe", { project: project.ticket });
  const [opened, open] = useState<string>();
  const [asked, ask] = useState<Restore>();
  const [report, setReport] = useState<Output<"restore"> & { keys: string[] }>();
  const [round, setRound] = useState(0);

  const snapshots = timeline.data?.snapshots ?? [];
  const named = (name: string | null | undefined) => snapshots.find((one) => one.name === name);
  const intact = named(wipe.data);
  const mending = useIsMended(project, intact, snapshots);
  const isUnmended = intact && !mending.isMended;
  const current = named(opened) ?? (isUnmended ? intact : snapshots.at(-1));
  const isWayBack = current?.beforeWipe || current === intact;
  const askFor = (snapshot: string, keys: string[]) => ask({ project: project.ticket, snapshot, keys });
  // What was brought back is not in the snapshot of the state before, so only a whole restore can be turned round.
  const undo = report?.keys.length === 0 && report.undo;

  function reload(): void {
    timeline.reload();
    wipe.reload();
    mending.reload();
    setRound(round + 1);
  }
  function restored(outcome: Output<"restore">): void {
    setReport({ ...outcome, keys: asked?.keys ?? [] });
    open(current?.name);
    ask(undefined);
    reload();
  }

  const size = timeline.data ? ` · ${count(snapshots.length, "snapshot")} in ${timeline.data.size}` : "";
  return (
    <div class="wide">
      <Heading title="Snapshots" about={<Text>{project.path + size}</Text>}>
        {stored.length > 1 && (
          <select
            aria-label="Project"
            value={project.ticket}
            onChange={(e) => goTo("snapshots", e.currentTarget.value)}
          >
            {stored.map(({ ticket, path }) => (
              <option key={ticket} value={ticket}>
                {path}
              </option>
            ))}
          </select>
        )}
        <button type="button" onClick={reload}>
          Reload
        </button>
      </Heading>
      <Notes tone="warn" notes={timeline.data?.notes} />
      <Notes tone={report?.isWhole ? "good" : "warn"} notes={report?.notes}>
        {undo && (
          <button type="button" onClick={() => askFor(undo, [])}>
            Undo
          </button>
        )}
      </Notes>
      {isUnmended && (
        <Banner tone="bad">
          <span>
            <strong>Many files were deleted at once.</strong> The last snapshot before that is of {moment(intact.time)}.
          </span>
          <button type="button" onClick={() => askFor(intact.name, [])}>
            Go back to it
          </button>
        </Banner>
      )}
      <Awaited loaded={timeline}>
        {() =>
          current ? (
            <>
              <Timeline snapshots={snapshots} current={current} onOpen={open} />
              <OneSnapshot
                key={`${current.name} ${isWayBack} ${round}`}
                isWayBack={isWayBack}
                project={project}
                snapshots={snapshots}
                snapshot={current}
                onRestore={(keys) => askFor(current.name, keys)}
              />
            </>
          ) : (
            <NoSnapshots />
          )
        }
      </Awaited>
      {asked && (
        <RestoreDialog
          request={asked}
          target={project.path}
          when={moment(named(asked.snapshot)?.time ?? Date.now())}
          onDone={restored}
          onClose={() => ask(undefined)}
        />
      )}
    </div>
  );
}

export function Snapshots({ projects, ticket }: { projects: Loaded<Project[]>; ticket: Ticket | undefined }) {
  const stored = projects.data?.filter(({ hasStore }) => hasStore) ?? [];
  const project = stored.find((one) => one.ticket === ticket) ?? stored[0];
  if (project) return <History key={project.ticket} project={project} stored={stored} />;
  return (
    <div class="column">
      <Heading title="Snapshots" about="How a project has changed, and the way back." />
      <Awaited loaded={projects}>{() => <NoSnapshots />}</Awaited>
    </div>
  );
}
