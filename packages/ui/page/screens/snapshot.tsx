import { useState } from "preact/hooks";
import type { Project, Snapshot } from "../../src/api.ts";
import { useCall } from "../hooks.ts";
import { Awaited, Badge, Empty, Notes } from "../parts/notes.tsx";
import { Review } from "../review/review.tsx";
import { ago, count, moment } from "../wording.ts";
import { summaryOf } from "./timeline.tsx";

interface SnapshotProps {
  project: Project;
  snapshots: Snapshot[];
  snapshot: Snapshot;
  /** After a wipe, what matters is what it would bring back. */
  isWayBack: boolean;
  onRestore(keys: string[]): void;
}

const NOW = "now";

export function OneSnapshot({ project, snapshots, snapshot, isWayBack, onRestore }: SnapshotProps) {
  const previous = snapshots[snapshots.indexOf(snapshot) - 1];
  const [from, setFrom] = useState(isWayBack ? NOW : (previous?.name ?? NOW));
  const [keys, set] = useState(new Set<string>());
  const request = { project: project.ticket, from: from === NOW ? null : from, to: snapshot.name };
  const loaded = useCall("snapshotChanges", request);
  const chosen = loaded.data?.files.flatMap(({ key, kind }) => (keys.has(key) && kind !== "deleted" ? key : [])) ?? [];
  return (
    <>
      <div class="heading">
        <div>
          <h2>
            {moment(snapshot.time)} {isWayBack && <Badge tone="warn">before a wipe</Badge>}{" "}
            {snapshot.beforeRestore && <Badge tone="info">before a restore</Badge>}
          </h2>
          <p class="muted">
            {ago(snapshot.time)} · {summaryOf(snapshot)}
          </p>
        </div>
        <div class="actions">
          <label class="inline">
            Compare with
            <select value={from} onChange={(event) => setFrom(event.currentTarget.value)}>
              <option value={NOW}>the project now: what a restore would do</option>
              {snapshots.toReversed().map(
                (other) =>
                  other !== snapshot && (
                    <option key={other.name} value={other.name}>
                      {other === previous ? "the snapshot before" : moment(other.time)}
                    </option>
                  ),
              )}
            </select>
          </label>
          <button type="button" class="primary" onClick={() => onRestore(chosen)}>
            {chosen.length > 0 ? `Restore ${count(chosen.length, "chosen file")}` : "Restore all"}
          </button>
        </div>
      </div>
      <Notes tone="plain" notes={loaded.data?.notes} />
      <Awaited loaded={loaded}>
        {(changes) =>
          changes.files.length > 0 ? (
            <Review changes={changes} choice={{ keys, set, allows: ({ kind }) => kind !== "deleted" }} />
          ) : (
            <Empty icon="tick" title="No file differs" />
          )
        }
      </Awaited>
    </>
  );
}
