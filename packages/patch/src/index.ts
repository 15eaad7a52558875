export * from "./blob-id.ts";
export * from "./format/mail.ts";
export { type PatchOptions, patchChunks } from "./format/patch.ts";
export * from "./format/quote.ts";
export * from "./merge/versions.ts";
export * from "./renames.ts";
