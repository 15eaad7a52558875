import type { BytePath } from "@paddock/sys";

const NAMES = new Set(
  `node_modules bower_components .pnpm-store .next .nuxt .svelte-kit .astro .angular .turbo .vite .parcel-cache
   .nyc_output .venv venv __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox htmlcov
   target build dist coverage .cache .gradle _build .build .dart_tool .stack-work dist-newstyle .zig-cache zig-out
   CMakeFiles DerivedData Pods`.split(/\s+/),
);

/** Whether a folder of this name is one that tools make again, so that it holds nobody's work. */
export const isRegenerated = (name: BytePath): boolean => NAMES.has(name) || name.endsWith(".egg-info");
