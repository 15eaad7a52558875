import { useState } from "preact/hooks";
import type { FileChange, Project, Report, Ticket } from "../../src/api.ts";
import { call } from "../client.ts";
import { goTo, type Loaded, linkTo, useAction, useCall } from "../hooks.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Empty, Heading, Lines, Notes, Waiting } from "../parts/notes.tsx";
import { Text } from "../parts/text.tsx";
import { Review } from "../review/review.tsx";
import { count } from "../wording.ts";
import { Discard } from "./discard.tsx";
import { originOf } from "./forks.tsx";

export const forkIn = (projects: Loaded<Project[]>, ticket: Ticket) =>
  projects.data?.flatMap(({ forks }) => forks).find((fork) => fork.ticket === ticket);

export const UnderForks = ({ children }: { children: string }) => (
  <>
    <a href={linkTo("forks")}>Forks</a> <span class="muted">/</span> <Text>{children}</Text>
  </>
);

export function ForkReview({ projects, ticket }: { projects: Loaded<Project[]>; ticket: Ticket }) {
  const [all, setAll] = useState(false);
  // A screenful comes first, so that a large fork opens as soon as a small one.
  const glance = useCall("forkChanges", { fork: ticket, all: false, isGlance: true });
  const isGlanced = glance.data !== undefined || glance.problem !== undefined;
  const whole = useCall("forkChanges", isGlanced ? { fork: ticket, all, isGlance: false } : null);
  const [keys, set] = useState(new Set<string>());
  const [seen, setSeen] = useState(new Map<string, string>());
  const [report, setReport] = useState<Report>();
  const [isAsking, setAsking] = useState(false);
  const action = useAction();

  const fork = forkIn(projects, ticket);
  const changes = whole.data ?? (all || whole.problem || report ? undefined : glance.data);
  const files = whole.data?.files ?? [];
  const chosen = files.filter(({ key }) => keys.has(key));
  const wanted = chosen.length > 0 ? chosen : files;
  const unasked = wanted.filter(({ runsItself }) => runsItself);

  async function apply(): Promise<void> {
    setAsking(false);
    setReport(undefined);
    const stamped = ({ key, stamp = "" }: FileChange): [string, string] => [key, seen.get(key) ?? stamp];
    const request = { reviewed: wanted.map(stamped), isEverything: chosen.length === 0 };
    try {
      setReport(await call("apply", { comparison: whole.data?.comparison ?? "", ...request }));
      set(new Set());
      const done = new Set(wanted.map(({ key }) => key));
      setSeen((before) => new Map([...before].filter(([key]) => !done.has(key))));
    } finally {
      whole.reload();
    }
  }

  function content() {
    if (changes?.files.length) {
      const onSeen = (key: string, stamp: string) => setSeen((before) => new Map(before).set(key, stamp));
      return <Review changes={changes} choice={{ keys, set }} seen={seen} onSeen={onSeen} />;
    }
    if (!whole.data) return !whole.problem && <Waiting />;
    return (
      <Empty icon="tick" title={all ? "No file has changed" : "Nothing to apply"}>
        {whole.data.notes.length > 0
          ? "But see above for what is left out."
          : "The project lacks none of this fork's changes to files."}
      </Empty>
    );
  }

  const about = [whole.data ? count(files.length, "changed file") : "Counting…", fork && originOf(fork)];
  const label = chosen.length > 0 ? `Apply ${count(chosen.length, "chosen file")}` : "Apply all";
  return (
    <div class="wide">
      <Heading
        title={<UnderForks>{fork?.name ?? "…"}</UnderForks>}
        about={<Text>{about.filter(Boolean).join(" · ")}</Text>}
      >
        <label class="inline">
          <input
            type="checkbox"
            checked={all}
            onChange={() => {
              setAll(!all);
              setSeen(new Map());
            }}
          />
          Include what was applied
        </label>
        <button type="button" onClick={whole.reload}>
          Reload
        </button>
        {fork && <Discard fork={fork} onGone={() => goTo("forks")} />}
        <button
          type="button"
          class="primary"
          disabled={wanted.length === 0 || whole.isLoading || action.isBusy}
          onClick={() => (unasked.length > 0 ? setAsking(true) : action.run(apply))}
        >
          {action.isBusy ? "Applying…" : label}
        </button>
      </Heading>
      <Notes tone="bad" notes={[action.problem, whole.problem]} />
      <Notes tone={report?.isWhole ? "good" : "warn"} notes={report?.notes} />
      <Notes tone="plain" notes={whole.data?.notes} />
      {content()}
      {isAsking && (
        <Dialog
          title="Apply files that run by themselves?"
          verb={label}
          onSubmit={() => action.run(apply)}
          onClose={() => setAsking(false)}
        >
          <p>Once these are in the project, git or an agent runs them without asking, outside any sandbox.</p>
          <Lines lines={unasked.map(({ name }) => name)} />
        </Dialog>
      )}
    </div>
  );
}
