import fc from "fast-check";
import { expect, test } from "vitest";
import { updatesIn } from "./git-requests.ts";
import { judge } from "./verdict.ts";

const API = "https://api.github.com";

function outcome(method, address, body = "", headers = {}, host = "github.com") {
  const all = { "content-type": "application/json", ...headers };
  const verdict = judge(host, { method, url: new URL(address, API), headers: all, body: Buffer.from(body) });
  return verdict === "pass" ? verdict : Object.keys(verdict)[0];
}
const graphql = (query) => outcome("POST", "/graphql", JSON.stringify({ query }));

test.each([
  ["pass", "GET", "/repos/o/r/pulls"],
  ["pass", "GET", "/user/keys"],
  ["pass", "GET", "/repos/o/r/contents/login/token"],
  ["ask", "PUT", "/repos/o/r/pulls/1/merge"],
  ["ask", "POST", "https://uploads.github.com/repos/o/r/releases/1/assets"],
  ["refuse", "POST", "/user/keys"],
  ["refuse", "POST", "/repositories/1//K%65ys/"],
  ["refuse", "POST", "/user/keys.json"],
  ["refuse", "POST", "/user/x%2f..%2fkeys"],
  ["refuse", "POST", "/orgs/o/actions/runners/registration-token"],
  ["refuse", "POST", "/app/installations/1/access_tokens"],
  ["refuse", "GET", "/copilot_internal/v2/token"],
  ["refuse", "GET", "/repos/o/r/secret-scanning/alerts/1"],
  ["refuse", "GET", "/repos/o/r?_method=DELETE"],
  ["refuse", "GET", "/graphql?query=mutation{a}"],
  ["pass", "POST", "https://github.com/o/r/git-upload-pack"],
  ["ask", "POST", "https://github.com/o/r.git/git-receive-pack"],
  ["ask", "POST", "https://github.com/o/r.git/info/lfs/objects/batch"],
  ["refuse", "GET", "https://github.com/login/oauth/authorize"],
  ["refuse", "GET", "https://github.com/settings/tokens"],
])("%s: %s %s", (expected, method, address) => {
  expect(outcome(method, address)).toBe(expected);
});

test("a company's server is judged alike, and no header changes the method", () => {
  const onOwn = (method, path, body?) => outcome(method, `https://git.test${path}`, body, {}, "git.test");
  expect([onOwn("GET", "/api/v3/user"), onOwn("POST", "/api/v3/user/keys")]).toEqual(["pass", "refuse"]);
  expect(onOwn("POST", "/api/graphql", '{"query": "mutation { a }"}')).toBe("ask");
  expect(outcome("GET", "/repos/o/r", "", { "x-http-method-override": "DELETE" })).toBe("refuse");
});

test("a document asks exactly when one of its operations is a mutation", () => {
  const queries = [
    "{ a }",
    'query Q { a(text: "mutation { b }") }',
    "query mutation { mutation }",
    "# mutation { b }\n{ a }",
  ];
  const mutations = [
    "mutation { b }",
    "mutation M($x: ID) { ... on Mutation { b } }",
    "#\rmutation{...F} fragment F on M { b ...F }",
  ];
  const documents = fc.array(fc.constantFrom(...queries, ...mutations), { minLength: 1 });
  fc.assert(
    fc.property(documents, fc.constantFrom(" ", ",", "\n", "\ufeff"), (parts, gap) => {
      expect(graphql(parts.join(gap))).toBe(parts.some((part) => mutations.includes(part)) ? "ask" : "pass");
    }),
  );
  expect([graphql("{ repository { x: tempCloneToken } }"), graphql("{a".repeat(50_000))]).toEqual(["refuse", "refuse"]);
});

test("a body that cannot be read never passes", () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json()), (body) => {
      expect(outcome("POST", "/graphql", body)).toBe("refuse");
      expect(updatesIn(Buffer.from(body))).toEqual([]);
    }),
  );
});
