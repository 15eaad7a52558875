import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../hooks.ts";
import { Notes } from "./notes.tsx";

interface DialogProps {
  title: string;
  /** The label of the button that does it. Without one there is only a way out. */
  verb?: string | undefined;
  isGrave?: boolean;
  /** Gets the values of the named fields. If it fails the dialog stays open, and says why. */
  onSubmit(fields: Record<string, string>): unknown;
  onClose(): void;
  children: ComponentChildren;
}

/** The keyboard starts in its first field, or else on the way out. */
export function Dialog({ title, verb, isGrave, onSubmit, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { isBusy, problem, run } = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target as HTMLFormElement));
    if (verb) run(() => onSubmit(fields as Record<string, string>));
  }
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose} onCancel={(event) => isBusy && event.preventDefault()}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        <Notes tone="bad" notes={[problem]} />
        <div class="actions">
          <button type="button" disabled={isBusy} onClick={() => dialog.current?.close()}>
            {verb ? "Cancel" : "Close"}
          </button>
          {verb && (
            <button type="submit" class={isGrave ? "grave" : "primary"} aria-disabled={isBusy}>
              {isBusy ? "Working…" : verb}
            </button>
          )}
        </div>
      </form>
    </dialog>
  );
}
