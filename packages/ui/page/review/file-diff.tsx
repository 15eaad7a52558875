import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Decoration, Diff, type GutterOptions, Hunk, type TokenNode } from "react-diff-view";
import type { FileChange, FileDiff, Ticket } from "../../src/api.ts";
import { useCall } from "../hooks.ts";
import { Awaited, Banner, Waiting } from "../parts/notes.tsx";
import { visible } from "../parts/text.tsx";
import { readPage } from "./hunks.ts";
import { pagesOf } from "./pages.ts";

const DIFF_TYPES = { added: "add", deleted: "delete", modified: "modify" } as const;
const SIGNS = { insert: "+", delete: "−", normal: "" };

function drawToken(token: TokenNode): ComponentChildren {
  const inner = token.value ? visible(token.value, true) : token.children?.map(drawToken);
  if (token.type === "text") return inner;
  return <span class={token.type === "edit" ? "diff-code-edit" : token.properties?.className?.join(" ")}>{inner}</span>;
}

/** A sign, so that colour is not all that tells a line that came from one that went. */
function drawGutter({ change, renderDefault }: GutterOptions): ComponentChildren {
  const number = renderDefault();
  return number && <span data-sign={SIGNS[change.type]}>{number}</span>;
}

interface View {
  file: FileChange;
  isSplit: boolean;
}

function PageOfHunks({ text, file, isSplit }: View & { text: string }) {
  const { hunks, tokens } = useMemo(() => readPage(text, file.name, isSplit), [text, file.name, isSplit]);
  return (
    <Diff
      viewType={isSplit || file.kind !== "modified" ? "split" : "unified"}
      diffType={DIFF_TYPES[file.kind]}
      hunks={hunks}
      tokens={tokens}
      renderToken={drawToken}
      renderGutter={drawGutter}
      optimizeSelection
    >
      {() =>
        hunks.flatMap((hunk) => [
          ...(hunk.newStart > 1 ? [<Decoration key={`${hunk.content} `}>{`Line ${hunk.newStart}`}</Decoration>] : []),
          <Hunk key={hunk.content} hunk={hunk} />,
        ])
      }
    </Diff>
  );
}

function Hunks({ diff, file, isSplit }: View & { diff: FileDiff }) {
  const pages = useMemo(() => pagesOf(diff.hunks), [diff]);
  const [shown, setShown] = useState(1);
  const notes = [...diff.notes];
  if (/\n-[^\n]*\n\\/.test(diff.hunks)) notes.push("The old version ends without a newline.");
  if (/\n\+[^\n]*\n\\/.test(diff.hunks)) notes.push("The new version ends without a newline.");
  if (pages.length + notes.length === 0) notes.push("The contents are the same. Only a time or permissions differ.");
  // A view with one side would drop lines of the other, which a file that has changed again may have.
  const isOneSided = !(file.kind === "added" ? /^[ -]/m : /^[ +]/m).test(diff.hunks);
  const drawn = isOneSided ? file : { ...file, kind: "modified" as const };
  return (
    <>
      {notes.map((note) => (
        <p key={note} class="diff-note">
          {note}
        </p>
      ))}
      {pages.slice(0, shown).map((text, at) => (
        <PageOfHunks key={at} text={text} file={drawn} isSplit={isSplit} />
      ))}
      {shown < pages.length && (
        <button type="button" class="more" onClick={() => setShown(shown + 1)}>
          Show more: {shown} of {pages.length} parts so far
        </button>
      )}
    </>
  );
}

interface FileDiffProps extends View {
  comparison: Ticket;
  isWholeFile: boolean;
  onSeen?(stamp: string): void;
}

export function DiffOfFile({ comparison, file, isSplit, isWholeFile, onSeen }: FileDiffProps) {
  const loaded = useCall("diff", { comparison, key: file.key, proof: file.proof, isWholeFile });
  const stamp = loaded.data?.stamp;
  const isStale = stamp !== undefined && file.stamp !== undefined && stamp !== file.stamp;
  // Once for each new list: a file that an agent keeps writing is stale however often it is read.
  useEffect(() => {
    if (isStale || loaded.problem) loaded.reload();
  }, [file]);
  useEffect(() => {
    if (stamp && !isStale) onSeen?.(stamp);
  }, [stamp, file.stamp]);
  if (isStale && loaded.isLoading) return <Waiting />;
  if (isStale)
    return <Banner tone="warn">This file has changed since the list was made. Press Reload to see it.</Banner>;
  return <Awaited loaded={loaded}>{(diff) => <Hunks diff={diff} file={file} isSplit={isSplit} />}</Awaited>;
}
