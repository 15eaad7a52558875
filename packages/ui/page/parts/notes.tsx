import type { ComponentChildren } from "preact";
import type { Note } from "../../src/api.ts";
import type { Loaded } from "../hooks.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Text } from "./text.tsx";

export type Tone = "good" | "warn" | "bad" | "info" | "plain";

export const Badge = ({ tone, children }: { tone: Tone; children: ComponentChildren }) => (
  <span class={`badge ${tone}`}>{children}</span>
);

export const Banner = ({ tone, children }: { tone: Tone; children: ComponentChildren }) => (
  <div class={`banner ${tone}`} role={tone === "bad" ? "alert" : "status"}>
    {children}
  </div>
);

export const Lines = ({ lines }: { lines: string[] }) => (
  <ul class="lines">
    {lines.map((line, at) => (
      <li key={at}>
        <Text>{line}</Text>
      </li>
    ))}
  </ul>
);

export function Notes(props: { tone: Tone; notes: (Note | undefined)[] | undefined; children?: ComponentChildren }) {
  const notes = props.notes?.filter((note) => note !== undefined) ?? [];
  if (notes.length === 0) return null;
  return (
    <Banner tone={props.tone}>
      <div>
        {notes.map(([line = "", ...details], at) => (
          <div key={at} class="note">
            <strong>
              <Text>{line}</Text>
            </strong>
            {details.length > 0 && <Lines lines={details} />}
          </div>
        ))}
      </div>
      {props.children}
    </Banner>
  );
}

export const Waiting = ({ children = "Loading…" }: { children?: string }) => (
  <p class="waiting" role="status">
    {children}
  </p>
);

export function Awaited<T>({ loaded, children }: { loaded: Loaded<T>; children(data: T): ComponentChildren }) {
  if (loaded.problem) return <Notes tone="bad" notes={[loaded.problem]} />;
  return <>{loaded.data === undefined ? <Waiting /> : children(loaded.data)}</>;
}

export const Empty = (props: { icon: IconName; title: string; command?: string; children?: ComponentChildren }) => (
  <div class="empty">
    <Icon name={props.icon} />
    <h2>{props.title}</h2>
    <p>{props.children}</p>
    {props.command && <pre class="command">{props.command}</pre>}
  </div>
);

export const Heading = (props: {
  title: ComponentChildren;
  about?: ComponentChildren;
  children?: ComponentChildren;
}) => (
  <div class="heading">
    <div>
      <h1>{props.title}</h1>
      <p class="muted">{props.about}</p>
    </div>
    <div class="actions">{props.children}</div>
  </div>
);
