import { withoutCredentials } from "@paddock/gitdir";
import fc from "fast-check";
import { expect, test } from "vitest";
import { holdsCredential } from "./credentials.ts";

test.for(
  `GITHUB_TOKEN AWS_SECRET_ACCESS_KEY AWS_ACCESS_KEY_ID OPENAI_API_KEY PGPASSWORD MYSQL_PWD DB_PASS npm_config__auth
   SENTRY_DSN BW_SESSION AZURE_DEVOPS_EXT_PAT GOOGLE_APPLICATION_CREDENTIALS SLACK_WEBHOOK_URL apikey`.split(/\s+/),
)("%s holds a credential, whatever its value", (name) => expect(holdsCredential(name, "x")).toBe(true));

test.for(
  "PATH PWD GIT_AUTHOR_NAME KEYTIMEOUT TOKENIZERS_PARALLELISM MAX_THINKING_TOKENS XDG_SESSION_TYPE LS_COLORS".split(
    " ",
  ),
)("%s holds none", (name) => expect(holdsCredential(name, "/usr/bin:rs=0:*.tar=01;31")).toBe(false));

test.for([
  "postgres://me:word@db/x",
  "me:word@tcp(db:3306)/x",
  "proxy = me:word@proxy:3128",
  "redis://:word@cache",
  "https://word@example.invalid/repo",
  "Server=db;Password=word",
  "Authorization: Basic d29yZA==",
  "-----BEGIN OPENSSH PRIVATE KEY-----",
  `ghp_${"a1".repeat(18)}`,
  `AKIA${"A".repeat(16)}`,
])("%s is a credential under any name", (value) => expect(holdsCredential("SETTING", value)).toBe(true));

test.for(["git@example.invalid:a/b", "node:20@sha256:ab", "npm:a@1", "mailto:me@example.invalid", "%n@%m:%~"])(
  "%s is no credential",
  (value) => expect(holdsCredential("SETTING", value)).toBe(false),
);

test("a URL loses its login and nothing else", () => {
  const word = fc.stringMatching(/^[\w%!$.@-]{1,12}$/);
  fc.assert(
    fc.property(word, word, fc.constantFrom("", "/", "/@scope/name", ":8080/a"), (user, password, rest) => {
      const plain = `https://example.invalid${rest}`;
      expect(withoutCredentials(`https://${user}:${password}@example.invalid${rest} ${plain}`)).toBe(
        `${plain} ${plain}`,
      );
    }),
  );
});
