import type { Output, Restore } from "../../src/api.ts";
import { call } from "../client.ts";
import { useCall } from "../hooks.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Awaited, Notes } from "../parts/notes.tsx";
import { Text } from "../parts/text.tsx";
import { count } from "../wording.ts";

interface RestoreProps {
  request: Restore;
  /** The project's path and the snapshot's time, for the user. */
  target: string;
  when: string;
  onDone(report: Output<"restore">): void;
  onClose(): void;
}

const EFFECTS = { create: "brought back", replace: "replaced", remove: "removed", adjust: "reset in mode or time" };

export function RestoreDialog({ request, target, when, onDone, onClose }: RestoreProps) {
  const plan = useCall("restorePlan", request);
  const effects = Object.entries(EFFECTS).flatMap(([action, words]) => {
    const number = plan.data?.counts[action];
    return number ? `${count(number, "path")} ${words}` : [];
  });
  return (
    <Dialog
      title={request.keys.length > 0 ? `Restore ${count(request.keys.length, "file")}?` : "Restore the whole project?"}
      verb={effects.length > 0 ? "Restore" : undefined}
      isGrave
      onSubmit={() => call("restore", request).then(onDone)}
      onClose={onClose}
    >
      <p>
        In{" "}
        <code>
          <Text>{target}</Text>
        </code>
        , from the snapshot of {when}. The present state is saved as a snapshot first, so this can be undone.
      </p>
      <Awaited loaded={plan}>
        {({ lost, notes }) => (
          <>
            <p>
              <strong>{effects.join(", ") || "Nothing differs from that snapshot."}</strong>
            </p>
            <Notes tone="warn" notes={lost.length > 0 ? [["These lose their present contents:", ...lost]] : []} />
            <Notes tone="plain" notes={notes} />
          </>
        )}
      </Awaited>
    </Dialog>
  );
}
