const PATHS = {
  fence: "M6 3v18M18 3v18M2 9h20M2 16h20",
  forks: "M7 7v10M17 9c0 5-10 2-10 8M7 3a2 2 0 1 0 .01 0M7 17a2 2 0 1 0 .01 0M17 5a2 2 0 1 0 .01 0",
  snapshots: "M12 3a9 9 0 1 0 .01 0M12 7v5l3.5 2",
  profiles: "M12 4a4 4 0 1 0 .01 0M4 21c0-4 4-6 8-6s8 2 8 6",
  sessions: "M3 4h18v16H3zM7 9l3 3-3 3M13 15h4",
  approvals: "M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6zM9 12l2 2 4-4",
  health: "M2 12h5l3-8 4 16 3-8h5",
  theme: "M12 3a9 9 0 1 0 .01 0M12 3v18M12 8h8M12 12h9M12 16h8",
  warning: "M12 3l10 18H2zM12 10v5M12 18v.01",
  tick: "M5 13l4 4L19 7",
};

export type IconName = keyof typeof PATHS;

/** Without a label it is only decoration. */
export const Icon = ({ name, label }: { name: IconName; label?: string }) => (
  <svg class={`icon icon-${name}`} viewBox="0 0 24 24" role="img" aria-label={label} aria-hidden={!label}>
    {label && <title>{label}</title>}
    <path d={PATHS[name]} />
  </svg>
);
