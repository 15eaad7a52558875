import type { Health as Findings } from "../../src/api.ts";
import { useCall } from "../hooks.ts";
import { Badge, Banner, Heading, Notes, type Tone, Waiting } from "../parts/notes.tsx";
import { Text } from "../parts/text.tsx";
import { count } from "../wording.ts";

const TONES: Record<string, Tone> = { ok: "good", FAILED: "bad" };

const Checks = ({ title, rows }: { title: string; rows: [verdict: string, text: string, subject: string][] }) => (
  <section class="card">
    <div class="bar">
      <h2>{title}</h2>
    </div>
    <ul class="rows">
      {rows.map(([verdict, text, subject]) => (
        <li key={subject + text} class="check">
          <span>
            <Badge tone={TONES[verdict] ?? "plain"}>{verdict.toLowerCase()}</Badge>
          </span>
          <span class="grow">
            <Text>{text}</Text>
          </span>
          <span class="muted">{subject}</span>
        </li>
      ))}
    </ul>
  </section>
);

function Report({ tier, promises, bridges, advice }: Findings) {
  const failed = [...promises, ...bridges].filter(({ verdict }) => verdict === "FAILED").length;
  return (
    <>
      <Banner tone={failed > 0 ? "bad" : "good"}>
        <span>
          <strong>{failed > 0 ? `${count(failed, "check")} failed.` : "No check failed."}</strong> This machine gives
          the {tier.name} tier: {tier.description}.
        </span>
      </Banner>
      {advice && <pre class="command">{advice.trim()}</pre>}
      <Checks title="Promises" rows={promises.map((one) => [one.verdict, one.claim, `promise ${one.promise}`])} />
      <Checks title="Bridges" rows={bridges.map((one) => [one.verdict, one.detail, one.name])} />
    </>
  );
}

export function Health() {
  const { data, problem, isLoading, reload } = useCall("health", {});
  return (
    <div class="column">
      <Heading title="Health" about="Each promise of confine, tried on scratch files in a real sandbox.">
        <button type="button" onClick={reload}>
          Check again
        </button>
      </Heading>
      {isLoading ? (
        <Waiting>Trying each promise…</Waiting>
      ) : data ? (
        <Report {...data} />
      ) : (
        <Notes tone="bad" notes={[problem]} />
      )}
    </div>
  );
}
