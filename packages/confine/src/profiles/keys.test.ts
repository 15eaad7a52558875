import fc from "fast-check";
import { expect, test } from "vitest";
import { holdsKey, withoutKeys } from "./keys.ts";

const cleaned = (settings) => withoutKeys(settings, (text) => text, []);

test.for([
  { provider: { a: { options: { apiKey: "hunter2" } } } },
  { model_providers: { a: { experimental_bearer_token: "hunter2" } } },
  { model_providers: { a: { http_headers: { "X-Team": "hunter2" } } } },
  { "api-key": ["a=hunter2"] },
  { "set-env": ["A_TOKEN=hunter2"] },
  { notify: ["post", "--token", "hunter2"] },
  { hooks: [{ command: "post --api-key hunter2" }] },
  { base_url: "https://me:hunter2@example.invalid" },
  { permissions: { allow: ["Bash(PGPASSWORD=hunter2 psql)"] } },
  { permissions: { allow: ["Bash(deploy --token hunter2)", "Bash(curl -u me:hunter2 localhost)"] } },
  { env: { OTEL_EXPORTER_OTLP_HEADERS: "x-team=hunter2", SHOP: "test_hunter2hunter2hunter2" } },
  { hooks: [{ command: "curl https://hooks.slack.com/services/T000/B000/hunter2" }] },
  { env: { STAGING: "hunter2" } },
  { base_url: "https://example.invalid/?t=hunter2" },
  { password: 12345678, blob: Buffer.from("hunter2") },
])("a key is left out of %j", (settings) => {
  expect(JSON.stringify(cleaned(settings))).not.toMatch(/hunter2|12345678|Buffer/);
});

test("what only names a key, or protects one, stays", () => {
  const settings = {
    env_key: "MY_KEY",
    apiKey: "{env:MY_KEY}",
    permission: { read: { "secrets/*": "deny" } },
    permissions: { deny: ["Bash(gh auth token:*)"], allow: ["Bash(npm test:*)"] },
    model: "claude-3-5-sonnet-20241022",
    max_tokens: 5,
    approval_policy: "on-request",
    model_providers: { a: { name: "A", base_url: "http://localhost:4000/v1", wire_api: "responses" } },
    env: { CLAUDE_CODE_USE_BEDROCK: "1", AWS_REGION: "eu-west-1", ANTHROPIC_SMALL_FAST_MODEL: "small" },
    statusLine: { type: "command", command: "~/.claude/statusline.sh" },
  };
  expect(cleaned(settings)).toEqual(settings);
});

test("a token is left out wherever it is", () => {
  const token = `ghp_${"a1".repeat(18)}`;
  const steps = fc.array(fc.constantFrom("permissions", "permission", "env", "headers", "[]"), { minLength: 1 });
  fc.assert(
    fc.property(steps, (keys) => {
      const value = keys.reduce((inner, key) => (key === "[]" ? [inner] : { [key]: inner }), token);
      expect(JSON.stringify(cleaned(Array.isArray(value) ? { value } : value))).not.toContain(token);
    }),
  );
});

test("any word under a name that is not known is left out, and named", () => {
  const word = fc.stringMatching(/^x[a-z]{3,12}x$/);
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 4 }), word, (keys, value) => {
      const left = [];
      const settings = keys.reduceRight((inner, key) => ({ [key]: inner }), `${value}!`);
      expect(JSON.stringify(withoutKeys(settings, String, left))).not.toContain("!");
      expect(left).toEqual([keys.join(".")]);
    }),
  );
});

test("a hook that holds a key goes as a whole, and its neighbours stay", () => {
  const [plain, keyed] = ["true", "post --token hunter2"].map((command) => ({ type: "command", command }));
  expect(cleaned({ statusLine: keyed, hooks: { Stop: [{ hooks: [keyed, plain] }] } })).toEqual({
    hooks: { Stop: [{ hooks: [plain] }] },
  });
});

test.for([
  ["a.md", `Send \`Authorization: Bearer ${"a1".repeat(12)}\``, true],
  ["a.md", `Staging key: live_${"a1".repeat(12)}`, true],
  ["a.sh", "curl https://hooks.slack.com/services/T000/B000/hunter2", true],
  ["a.md", `Never print a token: ask. See commit ${"a1".repeat(20)}.`, false],
  ["a.sh", 'curl -u "me:$PASS" localhost', false],
])("%s with %s holds a key: %s", ([name, text, expected]) => {
  expect(holdsKey(name, Buffer.from(text))).toBe(expected);
});
