/** Controls, marks that reorder text, whatever shows as nothing, and accents that pile up over other lines. */
export const UNSEEN = /([\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|(?<=\p{M}{3})\p{M})/u;

const NAMES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export const codeOf = (character: string): string =>
  NAMES[character] ?? `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** Text from anywhere, with every character in sight. In code a tab is only a tab. */
export const visible = (text: string, isCode = false) =>
  text.split(UNSEEN).map((part, at) =>
    at % 2 === 0 || (isCode && part === "\t") ? (
      part
    ) : (
      <span key={at} class="unseen">
        {codeOf(part)}
      </span>
    ),
  );

export const Text = ({ children }: { children: string }) => <bdi>{visible(children)}</bdi>;
