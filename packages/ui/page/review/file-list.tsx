import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { FileChange } from "../../src/api.ts";
import { useListener } from "../hooks.ts";
import { Text } from "../parts/text.tsx";

const BATCH = 100;

export interface Choice {
  keys: ReadonlySet<string>;
  set(keys: Set<string>): void;
  allows?(file: FileChange): boolean;
}

interface FileListProps {
  files: FileChange[];
  current: FileChange;
  onOpen(key: string): void;
  choice?: Choice | undefined;
  /** What stands after a name. */
  marks(file: FileChange): ComponentChildren;
}

export const Kind = ({ kind }: { kind: FileChange["kind"] | undefined }) => (
  <span class={`kind ${kind}`} role="img" aria-label={kind ?? "untouched"} title={kind ?? "untouched"}>
    {kind?.charAt(0).toUpperCase() ?? "–"}
  </span>
);

function Name({ name }: { name: string }) {
  const cut = name.lastIndexOf("/") + 1;
  return (
    <span class="file-name">
      <span class="muted">
        <Text>{name.slice(0, cut)}</Text>
      </span>
      <Text>{name.slice(cut)}</Text>
    </span>
  );
}

/** Rows are drawn as the user comes to them. The whole list is one stop for the Tab key. */
export function FileList({ files, current, onOpen, choice, marks }: FileListProps) {
  const [filter, setFilter] = useState("");
  const [drawn, setDrawn] = useState(BATCH);
  const list = useRef<HTMLUListElement>(null);
  const matching = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return files.filter(({ name }) => name.toLowerCase().includes(wanted));
  }, [files, filter]);
  const at = matching.indexOf(current);
  const stop = matching[Math.max(at, 0)];
  const allows = (file: FileChange) => choice?.allows?.(file) ?? true;
  const choosable = matching.filter(allows);

  function choose(some: FileChange[], isChosen: boolean): void {
    const keys = new Set(choice?.keys);
    for (const { key } of some.filter(allows)) keys[isChosen ? "add" : "delete"](key);
    choice?.set(keys);
  }

  useListener(document, "keydown", (event: KeyboardEvent) => {
    const target = event.target as Element;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog, select, [type=search]")) return;
    const arrows = list.current?.contains(target) && { ArrowDown: 1, ArrowUp: -1 };
    const steps: Record<string, number> = { j: 1, k: -1, ...arrows };
    const next = matching[at + (steps[event.key] ?? Number.NaN)];
    if (event.key === "x") choose([current], !choice?.keys.has(current.key));
    if (!next) return;
    event.preventDefault();
    onOpen(next.key);
  });

  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (list.current?.contains(document.activeElement)) row?.focus();
    else if (at > 0) row?.scrollIntoView({ block: "nearest" });
  }, [current.key]);

  function drawMore(): void {
    const { scrollTop = 0, clientHeight = 0, scrollHeight = 0 } = list.current ?? {};
    if (scrollTop + 2 * clientHeight > scrollHeight) setDrawn(Math.max(drawn, at) + BATCH);
  }

  return (
    <div class="file-list">
      <div class="bar">
        {choice && (
          <input
            type="checkbox"
            aria-label="Choose all listed files"
            checked={choosable.length > 0 && choosable.every(({ key }) => choice.keys.has(key))}
            onChange={(event) => choose(choosable, event.currentTarget.checked)}
          />
        )}
        <input
          type="search"
          aria-label="Filter files"
          placeholder="Filter files"
          onInput={(event) => {
            setFilter(event.currentTarget.value);
            setDrawn(BATCH);
          }}
        />
      </div>
      <ul ref={list} aria-label="Files" onScroll={drawMore}>
        {matching.slice(0, Math.max(drawn, at + 2)).map((file) => (
          <li key={file.key}>
            {choice && (
              <input
                type="checkbox"
                aria-label={`Choose ${file.name}`}
                tabIndex={file === stop ? 0 : -1}
                disabled={!allows(file)}
                checked={choice.keys.has(file.key)}
                onChange={(event) => choose([file], event.currentTarget.checked)}
              />
            )}
            <button
              type="button"
              tabIndex={file === stop ? 0 : -1}
              aria-current={file === current || undefined}
              onClick={() => onOpen(file.key)}
            >
              <Name name={file.name} />
              {marks(file)}
            </button>
          </li>
        ))}
        {matching.length === 0 && <li class="muted">No name has that in it.</li>}
      </ul>
      <p class="keys muted">
        <kbd>j</kbd> <kbd>k</kbd> next, previous
        {choice && (
          <>
            {" "}
            <kbd>x</kbd> choose
          </>
        )}
      </p>
    </div>
  );
}

/** The file that is open: the one that the user chose while it is listed, or else the first. */
export function useCurrent(files: FileChange[]): [FileChange, (key: string) => void] {
  const [key, open] = useState(files[0]?.key);
  return [useMemo(() => files.find((file) => file.key === key) ?? (files[0] as FileChange), [files, key]), open];
}
