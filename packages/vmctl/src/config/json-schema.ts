// The library describes what a schema gives. An editor needs to know what it takes.
import {
  type JsonSchema,
  type OverrideActionContext,
  type OverrideSchemaContext,
  toJsonSchema,
} from "@valibot/to-json-schema";
import type * as v from "valibot";
import { configSchema } from "./schema.ts";

function overrideSchema({ valibotSchema: { type }, jsonSchema }: OverrideSchemaContext): JsonSchema | undefined {
  const { default: fallback, ...plain } = jsonSchema;
  if (type === "lazy") return {};
  if (type === "union") return { type: ["string", "number", "boolean"] };
  if (type === "optional") return { anyOf: [plain, { type: "null" }], default: fallback };
  if (type === "array") return { anyOf: [plain, plain.items as JsonSchema] };
  return plain.type === "object" ? { ...plain, type: ["object", "null"] } : undefined;
}

function overrideAction({ valibotAction, jsonSchema }: OverrideActionContext): JsonSchema | undefined {
  const { accepts, pattern: _, ...plain } = jsonSchema as JsonSchema & { accepts?: (JsonSchema | v.GenericSchema)[] };
  if (accepts) return { anyOf: accepts.map((one) => ("kind" in one ? convert(one) : one)) };
  // JSON Schema has no flags for a pattern.
  return (valibotAction as { requirement?: RegExp }).requirement?.flags ? plain : undefined;
}

function convert(schema: v.GenericSchema): JsonSchema {
  const options = { typeMode: "output", errorMode: "ignore", overrideSchema, overrideAction } as const;
  const { $schema: _, $defs: __, ...converted } = toJsonSchema(schema, options);
  return converted;
}

export const jsonSchema = (): JsonSchema => ({
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "vmctl's config",
  ...convert(configSchema),
});
