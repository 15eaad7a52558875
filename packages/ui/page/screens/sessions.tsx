import { useState } from "preact/hooks";
import type { Session } from "../../src/api.ts";
import { useCall } from "../hooks.ts";
import { Awaited, Badge, Empty, Heading, Lines, type Tone } from "../parts/notes.tsx";
import { Text } from "../parts/text.tsx";
import { ago, count, lasting, moment } from "../wording.ts";

const BATCH = 100;
const TONES: Record<string, Tone> = { ok: "good", running: "info", lost: "plain" };

function Row({ session }: { session: Session }) {
  const { start, seconds, outcome, command, profile, place, isInPlace, refused } = session;
  const facts = [isInPlace ? `${place}, in place` : place, profile && `profile ${profile}`];
  return (
    <li class="session">
      <span>
        <Badge tone={TONES[outcome] ?? "bad"}>{outcome}</Badge>
      </span>
      <div class="grow">
        <code>
          <Text>{command}</Text>
        </code>
        <div class="muted">
          <Text>{facts.filter(Boolean).join(" · ")}</Text>
        </div>
        {refused.length > 0 && (
          <details open={refused.length <= 5}>
            <summary>Was refused {count(refused.length, "host")}</summary>
            <Lines lines={refused} />
          </details>
        )}
      </div>
      <div class="muted when">
        <div title={moment(start)}>{ago(start)}</div>
        {seconds !== null && `took ${seconds < 1 ? "under a second" : lasting(seconds)}`}
      </div>
    </li>
  );
}

export function Sessions() {
  const loaded = useCall("sessions", {}, 5000);
  const [shown, setShown] = useState(BATCH);
  const list = (sessions: Session[]) =>
    sessions.length === 0 ? (
      <Empty icon="sessions" title="Nothing has run yet" command="confine --net agent claude">
        Each run is listed here, with the hosts that it was refused.
      </Empty>
    ) : (
      <div class="card">
        <ul class="rows">
          {sessions.slice(0, shown).map((session) => (
            <Row key={session.id} session={session} />
          ))}
        </ul>
        {shown < sessions.length && (
          <button type="button" class="more" onClick={() => setShown(shown + BATCH)}>
            Show earlier ones
          </button>
        )}
      </div>
    );
  return (
    <div class="column">
      <Heading title="Sessions" about="What has run under confine, the latest first." />
      <Awaited loaded={loaded}>{list}</Awaited>
    </div>
  );
}
