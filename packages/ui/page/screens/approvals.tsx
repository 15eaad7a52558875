import { useEffect, useState } from "preact/hooks";
import type { Approval, Input } from "../../src/api.ts";
import { call } from "../client.ts";
import { type Loaded, useAction } from "../hooks.ts";
import { Awaited, Empty, Heading, Lines, Notes } from "../parts/notes.tsx";
import { Text } from "../parts/text.tsx";
import { lasting } from "../wording.ts";

/** A question that has just moved under the pointer must not get the yes that was meant for another. */
const SETTLE_MS = 800;

export function Approvals({ approvals }: { approvals: Loaded<Approval[]> }) {
  const action = useAction();
  const order = approvals.data?.map(({ id }) => id).join();
  const [settled, settle] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => settle(order), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [order]);

  function question({ id, who, title, quoted, omission, hold, expires }: Approval) {
    const button = (answer: Input<"answer">["answer"], label: string) => (
      <button
        type="button"
        class={answer === "yes" ? "primary" : undefined}
        disabled={answer !== "no" && settled !== order}
        onClick={() => action.run(() => call("answer", { id, answer }).finally(approvals.reload))}
      >
        {label}
      </button>
    );
    return (
      <section key={id} class="card question">
        <p class="muted">
          Asked by <Text>{who}</Text>
        </p>
        <h2>
          <Text>{title}</Text>
        </h2>
        {quoted.length > 0 && (
          <figure>
            <figcaption class="muted">The sandbox's own words:</figcaption>
            <blockquote>
              <Lines lines={quoted} />
            </blockquote>
          </figure>
        )}
        <Notes tone="warn" notes={omission ? [[omission]] : []} />
        <div class="actions">
          <span class="muted grow">No answer in {lasting((expires - Date.now()) / 1000)} means no.</span>
          {button("no", "Deny")}
          {hold && button("hold", hold)}
          {button("yes", "Allow once")}
        </div>
      </section>
    );
  }

  return (
    <div class="column">
      <Heading title="Approvals" about="What sandboxes are asking this machine to do for them." />
      <Notes tone="bad" notes={[action.problem]} />
      <Awaited loaded={approvals}>
        {(all) =>
          all.length > 0 ? (
            all.map(question)
          ) : (
            <Empty icon="approvals" title="Nothing is waiting">
              When a run wants to push, open a link or read the clipboard, its question appears here.
            </Empty>
          )
        }
      </Awaited>
    </div>
  );
}
