import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutKeys } from "./keys.ts";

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
])("a key is left out of %j", (settings) => {
  expect(JSON.stringify(cleaned(settings))).not.toContain("hunter2");
});

test("what only names a key, or protects one, stays", () => {
  const settings = {
    env_key: "MY_KEY",
    apiKey: "{env:MY_KEY}",
    permission: { read: { "secrets/*": "deny" } },
    max_tokens: 5,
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
