export * from "./apply/apply.ts";
export type { FolderFacts } from "./apply/target.ts";
export * from "./blob-id.ts";
export * from "./format/mail.ts";
export { octalMode, type PatchOptions, patchChunks } from "./format/patch.ts";
export * from "./format/quote.ts";
export * from "./merge/versions.ts";
export * from "./renames.ts";
export * from "./summary.ts";
