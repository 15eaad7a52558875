import { useLayoutEffect, useRef } from "preact/hooks";
import type { Snapshot } from "../../src/api.ts";
import { Icon } from "../parts/icon.tsx";
import { count, moment } from "../wording.ts";

interface TimelineProps {
  /** Oldest first. */
  snapshots: Snapshot[];
  current: Snapshot;
  onOpen(name: string): void;
}

const KINDS = ["added", "changed", "removed"] as const;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

const totalOf = ({ counts }: Snapshot): number => KINDS.reduce((sum, kind) => sum + (counts?.[kind] ?? 0), 0);

export const summaryOf = ({ counts }: Snapshot): string =>
  counts
    ? [count(counts.files, "file"), ...KINDS.flatMap((kind) => (counts[kind] ? `${counts[kind]} ${kind}` : []))].join(
        ", ",
      )
    : "no record of its changes";

/** One bar for each snapshot: what came and changed above the line, what went below it. */
export function Timeline({ snapshots, current, onOpen }: TimelineProps) {
  const chart = useRef<HTMLDivElement>(null);
  const most = Math.max(1, ...snapshots.map(totalOf));
  // By the square root, so that a few edits still show beside a whole project.
  const heightOf = (number = 0) => (number > 0 ? `max(3px, ${100 * Math.sqrt(number / most)}%)` : "0");

  useLayoutEffect(() => {
    const bar = chart.current?.querySelector<HTMLElement>("[aria-current]");
    if (chart.current?.contains(document.activeElement)) bar?.focus();
    else bar?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [current.name]);

  function bar(snapshot: Snapshot, at: number) {
    const { name, time, counts } = snapshot;
    const isWipe = snapshots[at - 1]?.beforeWipe === true;
    const label = `${moment(time)}: ${summaryOf(snapshot)}${isWipe ? "; mass deletion" : ""}`;
    const { added = 0, changed = 0, removed = 0 } = counts ?? {};
    return (
      <button
        key={name}
        type="button"
        class={isWipe ? "wipe" : undefined}
        title={label}
        aria-label={label}
        aria-current={snapshot === current || undefined}
        tabIndex={snapshot === current ? 0 : -1}
        onClick={() => onOpen(name)}
        onKeyDown={({ key }) => onOpen((snapshots[at + (STEPS[key] ?? 0)] ?? snapshot).name)}
      >
        <span class="above">
          {isWipe && <Icon name="warning" />}
          <span class="stack" style={{ height: heightOf(added + changed) }}>
            <span class="added" style={{ flex: `${added}` }} />
            <span class="changed" style={{ flex: `${changed}` }} />
          </span>
        </span>
        <span class="below">
          <span class="removed" style={{ height: heightOf(removed) }} />
        </span>
      </button>
    );
  }

  return (
    <section class="card timeline" aria-label="Timeline">
      <div ref={chart} class="chart">
        {snapshots.map(bar)}
      </div>
      <div class="axis muted">
        <span>{moment((snapshots[0] ?? current).time)}</span>
        <span class="legend">
          {KINDS.map((kind) => (
            <span key={kind}>
              <span class={kind} /> {kind}
            </span>
          ))}
        </span>
        <span>{moment((snapshots.at(-1) ?? current).time)}</span>
      </div>
    </section>
  );
}
