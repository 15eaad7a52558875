import { type JsonSchema, type OverrideSchemaContext, toJsonSchema } from "@valibot/to-json-schema";
import type * as v from "valibot";
import { configSchema } from "./schema.ts";

type Step = { type: string; pipe?: Step[]; metadata?: { accepts?: (JsonSchema | v.GenericSchema)[] } };

const stepsOf = (step: Step): Step[] => step.pipe?.flatMap(stepsOf) ?? [step];

const NOTHING: JsonSchema = { type: "null" };

/** The library describes what a schema gives. An editor needs to know what it takes. */
function asWritten({ valibotSchema, jsonSchema }: OverrideSchemaContext): JsonSchema | undefined {
  const accepts = stepsOf(valibotSchema).findLast((step) => step.metadata?.accepts)?.metadata?.accepts;
  if (accepts) return { anyOf: accepts.map((one) => ("kind" in one ? convert(one) : one)) };
  if (valibotSchema.type === "optional") return { ...orNothing(jsonSchema), default: jsonSchema.default };
  if (jsonSchema.type === "array") return { anyOf: [jsonSchema, jsonSchema.items as JsonSchema] };
  return jsonSchema.type === "object" ? { ...jsonSchema, type: ["object", "null"] } : undefined;
}

const orNothing = ({ default: _, ...schema }: JsonSchema): JsonSchema => ({ anyOf: [schema, NOTHING] });

function convert(schema: v.GenericSchema): JsonSchema {
  const options = { typeMode: "output", errorMode: "ignore", overrideSchema: asWritten } as const;
  const { $schema: _, ...converted } = toJsonSchema(schema, options);
  return converted;
}

export const jsonSchema = (): JsonSchema => ({
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "vmctl's config",
  ...convert(configSchema),
});
