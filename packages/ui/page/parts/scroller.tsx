import type { ComponentChildren } from "preact";

export const Scroller = ({ label, children }: { label: string; children: ComponentChildren }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls only what it can reach.
  <section class="scroller" aria-label={label} tabIndex={0}>
    {children}
  </section>
);
