import { useState } from "preact/hooks";
import type { ForkName } from "../../src/api.ts";
import { call } from "../client.ts";
import { useCall } from "../hooks.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Awaited, Notes } from "../parts/notes.tsx";
import { Text } from "../parts/text.tsx";

interface DiscardProps {
  fork: ForkName;
  onGone(): void;
}

function Question({ fork, onGone, onClose }: DiscardProps & { onClose(): void }) {
  const loss = useCall("loss", { fork: fork.ticket });
  const verb = loss.data && (loss.data.lost.length > 0 ? "Discard, and lose this work" : "Discard");
  const discard = () => call("discard", { fork: fork.ticket, stamp: loss.data?.stamp ?? "" }).then(onGone);
  return (
    <Dialog title="Discard this fork?" verb={verb} isGrave onSubmit={discard} onClose={onClose}>
      <p>
        <code>
          <Text>{fork.path}</Text>
        </code>{" "}
        and its sandbox's home will be deleted for good.
      </p>
      <Awaited loaded={loss}>
        {({ lost }) =>
          lost.length > 0 ? (
            <Notes tone="warn" notes={[["This would be lost:", ...lost]]} />
          ) : (
            <p>It holds no work that the project lacks.</p>
          )
        }
      </Awaited>
    </Dialog>
  );
}

export function Discard(props: DiscardProps) {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <button type="button" aria-label={`Discard ${props.fork.name}`} onClick={() => setAsking(true)}>
        Discard
      </button>
      {isAsking && <Question {...props} onClose={() => setAsking(false)} />}
    </>
  );
}
