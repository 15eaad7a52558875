import { extname } from "node:path";

export type Format = "json" | "toml" | "yaml" | "markdown" | "text";

const BY_ENDING: Record<string, Format> = {
  ".json": "json",
  ".jsonc": "json",
  ".toml": "toml",
  ".yaml": "yaml",
  ".yml": "yaml",
  ".md": "markdown",
};

export const formatOf = (name: string): Format => BY_ENDING[extname(name).toLowerCase()] ?? "text";

/** Whether a file of this name holds keys and values. */
export const isStructured = (name: string): boolean => !["markdown", "text"].includes(formatOf(name));
