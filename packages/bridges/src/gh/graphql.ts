import type { SelectionSetNode } from "graphql/language/ast.js";
import { parse } from "graphql/language/parser.js";
import { visit } from "graphql/language/visitor.js";

const MOST_TOKENS = 20_000;

export interface Operations {
  /** Whether any operation is more than a query. */
  changes: boolean;
  /** The outermost fields of those that are, each with the number of its uses. */
  mutations: string[];
  /** Every field that is named anywhere. */
  fields: Set<string>;
  /** For the user to read. */
  text: string;
}

/** What a GraphQL request does. Undefined where it cannot be read, and so could do anything. */
export function readOperations(body: Buffer): Operations | undefined {
  try {
    const { query, variables } = JSON.parse(body.toString());
    if (typeof query !== "string") return undefined;
    const document = parse(query, { noLocation: true, maxTokens: MOST_TOKENS });
    const fields = new Set<string>();
    visit(document, { Field: ({ name }) => void fields.add(name.value) });

    const counts = new Map<string, number>();
    const spread = new Set<string>();
    function note({ selections }: SelectionSetNode): void {
      for (const selection of selections) {
        if ("typeCondition" in selection || !("name" in selection)) note(selection.selectionSet);
        else if (selection.kind === "Field")
          counts.set(selection.name.value, (counts.get(selection.name.value) ?? 0) + 1);
        else spread.add(selection.name.value);
      }
    }
    const changing = document.definitions.flatMap((each) =>
      each.kind === "OperationDefinition" && each.operation !== "query" ? each : [],
    );
    for (const { selectionSet } of changing) note(selectionSet);
    for (const name of spread) {
      for (const each of document.definitions)
        if (each.kind === "FragmentDefinition" && each.name.value === name) note(each.selectionSet);
    }
    return {
      changes: changing.length > 0,
      mutations: Array.from(counts, ([name, count]) => (count > 1 ? `${name} x${count}` : name)),
      fields,
      text: [query.replace(/\s+/g, " ").trim(), ...(variables ? [JSON.stringify(variables)] : [])].join("\n"),
    };
  } catch {
    return undefined;
  }
}
