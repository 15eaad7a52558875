import { Readable } from "node:stream";
import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { rounds } from "../../../../test/fixtures/rounds.ts";
import { parseTarget } from "../hosts/parse.ts";
import { parseBinding } from "./binding.ts";
import { maskStream, maskText, spellingsOf } from "./mask.ts";
import { readSecrets } from "./read.ts";
import { secretSchema } from "./schema.ts";
import { keyringCommand } from "./source.ts";
import { boundTo } from "./swap.ts";

const env = { PATH: process.env.PATH };
const fromScript = (script) => readSecrets(["KEY"], { KEY: { command: ["sh", "-c", script], hosts: ["a.test"] } }, env);

describe("reading secrets", () => {
  test("gives a placeholder for a well-known one, and the value of an unbound one", async () => {
    const given = { GH_TOKEN: " ghp_0123456789\r\n", DB_PASSWORD: " pass " };
    const { variables, credentials } = await readSecrets(["GH_TOKEN", "DB_PASSWORD"], {}, given);
    expect(variables).toEqual({ GH_TOKEN: expect.stringMatching(/^ghp_placeholder\w{32}$/), DB_PASSWORD: " pass " });
    expect(credentials).toMatchObject([{ value: "ghp_0123456789", placeholder: variables.GH_TOKEN }]);
  });

  test("takes what a command prints", async () => {
    expect((await fromScript("printf 'value\\r\\n'")).credentials[0].value).toBe("value");
  });

  test.concurrent.for([
    ["echo hid''den; echo hid''den >&2; exit 3", "ended with 3"],
    ["echo hid''den; sleep 60", "no answer in 5 seconds"],
    ["yes hid''den", "printed more than"],
    ["echo hid''den; echo more", "one line"],
    ["true", "printed nothing"],
  ])("fails for `%s` without showing its output", async ([script, problem]) => {
    const error = await fromScript(script).catch((error) => error);
    expect(error.message).toContain(problem);
    expect(JSON.stringify([error, error.stack])).not.toContain("hidden");
  });

  test("names a variable that is not set, but not a value typed as a name", async () => {
    await expect(readSecrets(["A"], { A: { env: "B" } }, {})).rejects.toThrow("A: the variable B is not set");
    await expect(readSecrets(["A=hidden"], {}, {})).rejects.toThrow(/^a secret goes by the name of a variable/);
  });

  test("asks the keychain on macOS", () => {
    expect(keyringCommand({ service: "a b", account: "c" }, true).slice(1)).toEqual([
      "find-generic-password",
      "-s",
      "a b",
      "-a",
      "c",
      "-w",
    ]);
  });

  test.for([{ env: "A", command: ["b"] }, { command: "pass show x" }, { host: "a.test" }, { hosts: "https://a.test" }])(
    "refuses the definition %j",
    (definition) => expect(v.is(secretSchema, definition)).toBe(false),
  );
});

describe("a binding", () => {
  test.for(["*", "*.com", "github", "localhost", "127.0.0.1:80-90", "0.0.0.0/0:80"])("is too wide as %s", (word) =>
    expect(() => parseBinding(word)).toThrow("too wide"),
  );

  test("holds without TLS only for the loopback port that it names", () => {
    const credentials = [{ hosts: parseBinding("a.test, 10.0.0.1, localhost:80") }];
    const targets = ["a.test:80", "10.0.0.1:80", "localhost:80", "127.0.0.1:80", "[::1]:80", "127.0.0.1:81"];
    const counts = (isSecure) => targets.map((text) => boundTo(credentials, parseTarget(text), isSecure).length);
    expect([counts(true), counts(false)]).toEqual([
      [1, 1, 1, 1, 0, 0],
      [0, 0, 1, 1, 0, 0],
    ]);
  });
});

describe("masking", () => {
  const value = fc.string({ unit: fc.constantFrom(..."ab/+"), minLength: 8, maxLength: 30 });
  const around = fc.string({ unit: fc.constantFrom(..."ab/+ ") });

  test("hides a value in a Basic login, whatever the user's name", () => {
    fc.assert(
      fc.property(value, fc.string(), (secret, user) => {
        const stars = maskText(btoa(`${user}:${secret}`), spellingsOf(secret)).split("*").length - 1;
        expect(stars).toBeGreaterThanOrEqual(Math.floor((secret.length * 4) / 3) - 1);
      }),
    );
  });

  test("gives a stream as it gives the whole, but for a value's first three letters", async () => {
    await fc.assert(
      fc.asyncProperty(
        value,
        fc.array(around, { maxLength: 4 }),
        fc.infiniteStream(fc.integer({ min: 1, max: 12 })),
        async (secret, parts, sizes) => {
          const text = parts.join(secret);
          const chunks = [];
          for (let at = 0; at < text.length; at += chunks.at(-1).length)
            chunks.push(Buffer.from(text.substr(at, sizes.next().value)));
          const spellings = spellingsOf(secret);
          const streamed = Buffer.concat(await Readable.from(chunks).pipe(maskStream(spellings)).toArray()).toString();
          const whole = maskText(text, spellings);
          expect(streamed.length).toBe(text.length);
          for (const [at, letter] of [...streamed].entries()) {
            if (letter === whole[at]) continue;
            expect(letter).toBe(text[at]);
            expect(
              spellings.some((spelling) => [0, 1, 2].some((back) => text.startsWith(`${spelling}`, at - back))),
            ).toBe(true);
          }
          expect(streamed).not.toContain(secret);
        },
      ),
      { numRuns: rounds(500) },
    );
  });
});
