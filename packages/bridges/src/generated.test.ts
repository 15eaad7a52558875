import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyBytes, chunkSizes, inChunks, mutated, unlessRefused } from "../../../test/fixtures/generated.ts";
import { rounds } from "../../../test/fixtures/rounds.ts";
import { DevTools } from "./browser/devtools.ts";
import { Reader } from "./channel/messages.ts";
import { CLIPBOARD_COMMANDS } from "./client/clipboard-arguments.ts";
import { carriedType, TEXT_NAMES } from "./clipboard/types.ts";
import { updatesIn } from "./gh/git-requests.ts";
import { judge } from "./gh/verdict.ts";
import { parseAnswer } from "./hooks/answer.ts";
import { counted, parseAgentRequest, parseKeys, readMessage, uint32 } from "./ssh/wire.ts";
import { tunnel } from "./tunnel.ts";

const MANY = { numRuns: rounds(500) };
const streamOf = (bytes, sizes) => Readable.from(inChunks(bytes, sizes), { objectMode: false });

test("ssh messages arrive whole however they are cut, up to the first that is too long", () =>
  fc.assert(
    fc.asyncProperty(fc.array(anyBytes.filter(({ length }) => length > 0)), chunkSizes, async (messages, sizes) => {
      const reader = new Reader(
        streamOf(Buffer.concat([...messages.map(counted), uint32(2 ** 18 + 1), Buffer.alloc(9)]), sizes),
      );
      for (const message of [...messages, undefined]) expect(await readMessage(reader)).toEqual(message);
    }),
  ));

test("a damaged request gets a signature only for what still reads as a login or a commit", () => {
  const field = (value) => counted(Buffer.from(value, "latin1"));
  const data = fc.constantFrom(
    Buffer.concat([field("id"), Buffer.of(50), ...["me", "ssh-connection", "publickey"].map(field)]),
    ...["git", "file"].map((space) => Buffer.concat([Buffer.from("SSHSIG"), field(space), field("")])),
  );
  const request = (bytes) => Buffer.concat([Buffer.of(13), field("key"), counted(bytes), uint32(0)]);
  fc.assert(
    fc.property(fc.oneof(mutated(data).map(request), mutated(data.map(request))), (message) => {
      parseKeys(Buffer.concat([Buffer.of(12), message]));
      if (parseAgentRequest(message)?.kind !== "sign") return;
      const signed = message.toString("latin1", 9 + message.readUInt32BE(1));
      expect(signed).toMatch(/^SSHSIG\0\0\0\x03git|2\0\0\0.*\x0essh-connection\0\0\0\x09publickey/s);
    }),
    MANY,
  );
});

test("DevTools messages reach their client however they are cut, and a damaged one only ends the browser", () => {
  const events = fc.array(
    fc.record({ sessionId: fc.constant("root"), method: fc.constant("a"), params: fc.string({ unit: "binary" }) }),
  );
  const damage = mutated(fc.constant('{"sessionId":"root","method":"Target.attachedToTarget","params":{}}\0null\0'));
  return fc.assert(
    fc.asyncProperty(events, damage, chunkSizes, async (messages, last, sizes) => {
      const from = new PassThrough();
      const devTools = new DevTools(from, new PassThrough());
      const heard = [];
      const joined = devTools.join(({ params }) => heard.push(params));
      from.write('{"id":-1,"result":{"sessionId":"root"}}\0');
      await joined;
      streamOf(Buffer.concat([...messages.map((each) => Buffer.from(`${JSON.stringify(each)}\0`)), last]), sizes).pipe(
        from,
      );
      await devTools.ended;
      expect(heard.slice(0, messages.length)).toEqual(messages.map(({ params }) => params));
    }),
  );
});

test("a tunnel loses nothing that follows the proxy's reply", () =>
  fc.assert(
    fc.asyncProperty(fc.string(), chunkSizes, async (rest, sizes) => {
      const socket = Object.assign(streamOf(Buffer.from(`HTTP/1.1 200 OK\r\nA: b\r\n\r\n${rest}`), sizes), {
        write() {},
      });
      await tunnel(socket, "a.test", 22);
      expect(await text(socket)).toBe(rest);
    }),
  ));

test("any arguments of a clipboard command give a job or name an option, and only known types reach the host", () => {
  const words = "-o -i -t -sel -selection c -n -l --type=a -bo --clear -- - -r TARGETS image/png".split(" ");
  const word = fc.oneof(
    fc.constantFrom(...words),
    mutated(fc.constantFrom(...words, ...TEXT_NAMES), ['"', "-"]).map(String),
  );
  fc.assert(
    fc.property(fc.constantFrom(...Object.values(CLIPBOARD_COMMANDS)), fc.array(word), (read, args) => {
      for (const name of args) expect(carriedType(name) ?? "text/plain").toMatch(/^(text\/plain|image\/[a-z]+)$/);
      let outcome: string;
      try {
        outcome = read(args, true).kind;
      } catch (error) {
        outcome = error.message;
      }
      expect(outcome).toMatch(/^(types|paste|copy|version)$|option|argument/i);
    }),
    MANY,
  );
});

const verdictOn = (method, url, body = Buffer.alloc(0), host = "github.com") =>
  judge(host, { method, url: new URL(url), headers: { "content-type": "application/json" }, body });

test("a path that reveals a credential is refused in every spelling", () => {
  const paths = [
    "/authorizations",
    "/app/installations/1/access_tokens",
    "/repos/o/r/actions/runners/registration-token",
    "/user/codespaces",
  ];
  const respell = (letter, how) =>
    [
      letter,
      letter === "/" ? "//" : letter.toUpperCase(),
      `%${letter.charCodeAt(0).toString(16)}`,
      letter === "/" ? "/./" : letter,
    ][how];
  fc.assert(
    fc.property(
      fc.constantFrom(...paths),
      fc.infiniteStream(fc.nat(3)),
      fc.constantFrom("", "/", ".json", "?a"),
      (path, ways, end) => {
        const spelt = `/${[...path.slice(1)].map((letter) => respell(letter, ways.next().value)).join("")}${end}`;
        expect(verdictOn("GET", `https://api.github.com${spelt}`)).toHaveProperty("refuse");
        expect(verdictOn("GET", `https://corp.test/api/v3${spelt}`, undefined, "corp.test")).toHaveProperty("refuse");
      },
    ),
    MANY,
  );
});

test("no damaged mutation or push passes unasked", () => {
  const push = (refs) =>
    refs
      .map((ref) => `${(ref.length + 86).toString(16).padStart(4, "0")}${"0".repeat(40)} ${"1".repeat(40)} ${ref}`)
      .join("");
  const refs = fc.array(fc.stringMatching(/^refs\/[a-z/]{1,20}$/), { minLength: 1 });
  const mutation = fc.constant(
    JSON.stringify({ query: "query A { a }\nmutation B { ...F }\nfragment F on M { drop }" }),
  );
  fc.assert(
    fc.property(
      refs,
      mutated(refs.map(push), ["0000"]),
      mutated(mutation, ["#", "{", "}", '\\"']),
      (names, pack, body) => {
        expect(updatesIn(Buffer.from(`${push(names)}0000PACK`))).toEqual(names.map((name) => `create ${name}`));
        // With that alone, git tries its login.
        expect(verdictOn("POST", "https://github.com/o/r/git-receive-pack", pack) === "pass").toBe(
          `${pack}` === "0000",
        );
        if (body.includes('"query A { a }\\nmutation B {'))
          expect(verdictOn("POST", "https://api.github.com/graphql", body)).not.toBe("pass");
      },
    ),
    MANY,
  );
});

test("a hook's answer comes back as written, and a damaged one gives a message or sets nothing reserved", () => {
  const values = fc.dictionary(fc.constantFrom("A", "b_1", "XHOME", "PATHS", "XLD_PRELOAD"), fc.string(), {
    noNullPrototype: true,
  });
  const answers = fc.record(
    { env: values, files: values, mounts: fc.constant([{ path: "/", write: false }]) },
    { noNullPrototype: true },
  );
  const inputs = fc.oneof(
    mutated(
      answers.map((answer) => JSON.stringify(answer)),
      ["\\u0000", "null", "[", "{"],
    ),
    fc.json().map(Buffer.from),
  );
  fc.assert(
    fc.property(answers, inputs, (answer, bytes) => {
      expect(parseAnswer("hook", Buffer.from(JSON.stringify(answer)))).toEqual(answer);
      const { env, files } = unlessRefused(() => parseAnswer("hook", bytes)) ?? {};
      for (const name of Object.keys({ ...env, ...files })) expect(name).toMatch(/^(?!(HOME|PATH|LD_.*)$)\w+$/i);
    }),
    MANY,
  );
});
