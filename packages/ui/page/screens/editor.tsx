import { useState } from "preact/hooks";
import type { Note, ProfileFile } from "../../src/api.ts";
import { call } from "../client.ts";
import { useAction, useCall } from "../hooks.ts";
import { Notes, Waiting } from "../parts/notes.tsx";
import { codeOf, UNSEEN } from "../parts/text.tsx";

/** With the stamp of the text from which it began. */
type Draft = { text: string; stamp: string };

/** They outlive the editor, so that a look at another screen loses nothing. */
export const drafts = new Map<string, Draft>();

addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

/** A sandbox can write these files, and a text area shows such characters as nothing. */
function hiddenIn(text: string): Note | undefined {
  const lines = text.split(/\r?\n/).flatMap((line, at) => {
    const found = UNSEEN.exec(line.replaceAll("\t", ""));
    return found ? `line ${at + 1}: ${codeOf(found[0])}` : [];
  });
  return lines.length > 0 ? ["this file has characters that do not show", ...lines.slice(0, 10)] : undefined;
}

export function Editor({ name, file, onSaved }: { name: string; file: ProfileFile; onSaved(): void }) {
  const id = `${name}/${file.name}`;
  const stored = useCall("readFile", { name, file: file.name });
  const [draft, showDraft] = useState(drafts.get(id));
  const [saved, setSaved] = useState<Draft>();
  const action = useAction();
  const base = saved ?? stored.data;

  function setDraft(next: Draft | undefined): void {
    if (next) drafts.set(id, next);
    else drafts.delete(id);
    showDraft(next);
  }
  async function save(): Promise<void> {
    if (!draft) return;
    // A text area ends every line with LF.
    const text = base?.text.includes("\r\n") ? draft.text.replaceAll("\n", "\r\n") : draft.text;
    const outcome = await call("saveFile", { name, file: file.name, text, stamp: draft.stamp });
    setSaved({ text, ...outcome });
    const latest = drafts.get(id);
    setDraft(latest && latest !== draft ? { ...latest, stamp: outcome.stamp } : undefined);
    onSaved();
  }
  function revert(): void {
    setDraft(undefined);
    setSaved(undefined);
    stored.reload();
  }
  function saveOnShortcut(event: KeyboardEvent): void {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    action.run(save);
  }

  // A draft stays in sight, to be copied, even when its file can no longer be read.
  const shown = draft ?? base;
  if (!shown) return stored.problem ? <Notes tone="bad" notes={[stored.problem]} /> : <Waiting />;
  const { text, stamp } = shown;
  return (
    <div class="editor">
      <Notes tone="bad" notes={[action.problem ?? stored.problem]} />
      <Notes tone="warn" notes={[...(stored.data?.notes ?? []), hiddenIn(text)]} />
      <textarea
        aria-label={`Text of ${file.name}`}
        spellcheck={false}
        placeholder={file.exists ? "This file is empty." : "This file is not there yet. Saving makes it."}
        value={text.replaceAll("\r\n", "\n")}
        onInput={(event) => setDraft({ text: event.currentTarget.value, stamp })}
        onKeyDown={saveOnShortcut}
      />
      <div class="bar">
        <code>{file.name}</code>
        <span class="muted grow" role="status">
          {draft ? "Not saved" : saved && "Saved"}
        </span>
        <button type="button" onClick={() => action.run(revert)}>
          Revert
        </button>
        <button type="button" class="primary" disabled={!draft} onClick={() => action.run(save)}>
          Save
        </button>
      </div>
    </div>
  );
}
