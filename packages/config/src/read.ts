import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { Failure, nearPath, t } from "@paddock/cli";
import { unless } from "@paddock/sys";
import type * as v from "valibot";
import { type Document, isMap, isNode, isScalar, isSeq, visit } from "yaml";
import { checkData, type KeyPath, nameOfKey } from "./check.ts";
import { dataOf, parseWithinLimits, YamlMistake } from "./yaml.ts";

const LARGEST_CONFIG = 256 * 1024;

/** A file that has passed its schema. */
export interface Checked<Value> {
  path: string;
  value: Value;
  /** With its comments, for editing. */
  document: Document;
  /** A failure that gives the file, the line and the key, for what a schema cannot see. */
  mistake(keys: KeyPath, problem: string, nextStep?: string): Failure;
}

/** Where the deepest of `keys` that the document has begins. */
function offsetOf(document: Document, keys: KeyPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of keys) {
    const pair = isMap(node) && node.items.find((item) => isScalar(item.key) && String(item.key.value) === String(key));
    node = pair ? pair.value : isSeq(node) ? node.items[Number(key)] : undefined;
    const start = pair ? pair.key : node;
    if (isNode(start) && start.range) offset = start.range[0];
  }
  return offset;
}

function decode(bytes: Uint8Array, subject: string): string {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    // To the parser a lone CR ends no line, so a first comment would swallow the whole file.
    if (!text.includes("\0")) return text.replace(/\r(?!\n)/g, "\n");
  } catch {
    // Reported below.
  }
  throw new Failure(subject, t`is not UTF-8 text`, t`save it as UTF-8`);
}

/** What comes along when YAML is copied from a web page, and does not show in the parser's message. */
function pastingHint(text: string): string | undefined {
  if (/^```/m.test(text)) return t`remove the lines that begin with \`\`\``;
  return text.includes("\u00a0") ? t`replace its no-break spaces with plain ones` : undefined;
}

/** To YAML, a wildcard at the start of a value is an alias. */
const BARE_STAR = /(^\s*- |: |[[,])\s*\*([.:,\]\s]|$)/;

const tooLarge = (path: string) => new Failure(nearPath(path), t`is larger than ${LARGEST_CONFIG / 1024} KiB`);

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

function documentIn(text: string, at: (offset: number) => string): Document {
  try {
    const document = parseWithinLimits(text, { merge: true });
    const [warning] = document.warnings;
    if (warning) throw new YamlMistake(warning.pos[0], warning.message);
    return document;
  } catch (error) {
    if (!(error instanceof YamlMistake)) throw error;
    const { offset, message } = error;
    if (BARE_STAR.test(text.split("\n")[lineAt(text, offset) - 1] ?? ""))
      throw new Failure(at(offset), t`a value that begins with * needs quotes, as in "*.example.com"`);
    throw new Failure(at(offset), message.split("\n")[0] as string, pastingHint(text));
  }
}

/** Checks YAML, or JSON, against a schema. `path` is for messages only. */
export function parseYaml<Schema extends v.GenericSchema>(
  source: Uint8Array | string,
  path: string,
  schema: Schema,
): Checked<v.InferOutput<Schema>> {
  if (source.length > LARGEST_CONFIG) throw tooLarge(path);
  const text = decode(Buffer.from(source), nearPath(path));
  const at = (offset: number) => `${nearPath(path)}:${lineAt(text, offset)}`;
  const document = documentIn(text, at);

  const mistake = (keys: KeyPath, problem: string, nextStep?: string) =>
    new Failure([at(offsetOf(document, keys)), nameOfKey(keys)].filter(Boolean).join(": "), problem, nextStep);

  let data: unknown;
  try {
    const copy = document.clone();
    visit(copy, {
      // As a number, the version 3.10 would be 3.1 and the mode 0644 would be 644.
      Scalar(_, node) {
        if (typeof node.value === "number" && node.source && String(node.value) !== node.source)
          node.value = node.source;
      },
    });
    data = dataOf(copy);
  } catch (cause) {
    throw new Failure(nearPath(path), (cause as Error).message);
  }
  return { path, value: checkData(data, schema, mistake), document, mistake };
}

/** The bytes of a file of the user's own, or undefined where there is none. */
export function readConfigFile(path: string): Buffer | undefined {
  const fd = unless(["ENOENT", "ENOTDIR"], () => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  if (fd === undefined) return undefined;
  try {
    const stat = fstatSync(fd);
    if (!stat.isFile()) throw new Failure(nearPath(path), t`is not a file`);
    if (stat.size > LARGEST_CONFIG) throw tooLarge(path);
    return readFileSync(fd);
  } finally {
    closeSync(fd);
  }
}

export function readYaml<Schema extends v.GenericSchema>(path: string, schema: Schema) {
  const bytes = readConfigFile(path);
  return bytes && parseYaml(bytes, path, schema);
}
