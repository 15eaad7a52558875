import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decidingRule } from "../rules.ts";
import { profileFor } from "./profile.ts";

const FACTS = { badge: "confine.run", terminals: ["/dev/ttys003"] };

function parse(text: string) {
  const stack = [[]];
  for (const [token, string] of text.matchAll(/#?"([^"]*)"|[()]|[^\s()]+/g)) {
    if (token === "(") stack.push([]);
    else if (token === ")") stack.at(-2).push(stack.pop());
    else stack.at(-1).push(string ?? token);
  }
  expect(stack).toHaveLength(1);
  return stack[0];
}

/** Reads a profile as Seatbelt is documented to: the last statement that matches decides. */
function evaluatorOf({ text, parameters }) {
  const statements = parse(text).slice(1).reverse();
  const resolve = (term) => (Array.isArray(term) ? parameters[term[1]] : term);
  function holds([kind, ...terms], subject): boolean {
    if (kind === "require-all") return terms.every((term) => holds(term, subject));
    if (kind === "require-not") return !holds(terms[0], subject);
    const value = resolve(terms[0]);
    const { path = "" } = subject;
    if (kind === "literal") return path === value;
    if (kind === "subpath") return path === value || path.startsWith(value === "/" ? value : `${value}/`);
    if (kind === "regex") return new RegExp(value).test(path);
    if (kind.endsWith("-prefix")) return subject[kind.slice(0, -7)]?.startsWith(value) ?? false;
    return String(subject[kind]) === terms.map(resolve).join(" ");
  }
  const covers = (name, operation) =>
    name === "default" || name === operation || (name.endsWith("*") && operation.startsWith(name.slice(0, -1)));
  return (operation: string, subject): boolean =>
    statements.find(([, ...terms]) => {
      const filters = terms.filter(Array.isArray);
      const isAbout = terms.some((term) => typeof term === "string" && covers(term, operation));
      return isAbout && (filters.length === 0 || filters.some((filter) => holds(filter, subject)));
    })[0] === "allow";
}

const pathOf = (minLength: number) =>
  fc.array(fc.constantFrom("a", "ab", 'c") (allow default'), { minLength, maxLength: 4 }).map((n) => `/${n.join("/")}`);
const policies = fc
  .array(fc.record({ path: pathOf(0), access: fc.constantFrom("read", "write", "socket", "hidden") }), {
    size: "small",
  })
  .map((rules) => ({ rules }));
const evaluate = (policy) => evaluatorOf(profileFor(policy, FACTS));

test("a profile decides every path as the policy does", () => {
  const OPEN_FOR = {
    "file-read-data file-read-xattr file-map-executable file-clone process-exec": ["read", "write"],
    "file-write-data file-write-mode file-write-times file-write-xattr file-link network-bind": ["write"],
    "network-outbound": ["write", "socket"],
  };
  const property = fc.property(policies, fc.array(pathOf(1), { minLength: 8 }), (policy, paths) => {
    const allows = evaluate(policy);
    for (const path of paths) {
      const access = decidingRule(policy, path)?.access;
      for (const [operations, accesses] of Object.entries(OPEN_FOR)) {
        const wrong = operations.split(" ").filter((each) => allows(each, { path }) !== accesses.includes(access));
        expect(wrong, path).toEqual([]);
      }
    }
  });
  fc.assert(property, { numRuns: 200 });
});

test("a path can be renamed exactly when the folder above it and all below it are writable", () => {
  const property = fc.property(policies, fc.array(pathOf(1), { minLength: 8 }), (policy, paths) => {
    const allows = evaluate(policy);
    for (const path of paths) {
      const below = policy.rules.map((rule) => rule.path).filter((other) => other.startsWith(`${path}/`));
      const isFree = [dirname(path), path, ...below].every((each) => decidingRule(policy, each)?.access === "write");
      expect([allows("file-write-unlink", { path }), allows("file-write-create", { path })]).toEqual([isFree, isFree]);
    }
  });
  fc.assert(property, { numRuns: 200 });
});

test("the text is the same whatever the names are", () => {
  const profileWith = (name: string) =>
    profileFor(
      {
        rules: [
          { path: `/x${name}`, access: "write", reason: name },
          { path: `/x${name}/y`, access: "hidden", reason: name },
        ],
      },
      FACTS,
    );
  const names = fc.string({ unit: fc.constantFrom('"', "\\", "(", ")", "\n", ";", "=", "é", " ") });
  fc.assert(
    fc.property(names, (name) => {
      expect(profileWith(name).text).toBe(profileWith("plain").text);
      expect(Object.values(profileWith(name).parameters)).toContain(`/x${name}/y`);
    }),
  );
});

test.each([
  ["network-outbound", { remote: "ip" }],
  ["network-outbound", { path: "/private/var/run/mDNSResponder" }],
  ["mach-lookup", { "global-name": "com.apple.trustd.agent" }],
  ["mach-lookup", { "global-name": FACTS.badge }],
  ["signal", { target: "same-sandbox" }],
  ["sysctl-read", { "sysctl-name": "hw.ncpu" }],
  ["file-write-data", { path: "/dev/null" }],
  ["file-write-data", { path: "/dev/ttys003" }],
  ["file-read-data", { path: "/dev/ttys009", extension: "com.apple.sandbox.pty" }],
  ["file-ioctl", { path: "/dev/ttys003", "ioctl-command": 0x40087468 }],
])("%s of %o is always open", (operation, subject) => {
  expect(evaluate({ rules: [] })(operation, subject)).toBe(true);
});

test.each([
  ["network-outbound", { path: "/private/var/run/docker.sock" }],
  ["mach-lookup", { "global-name": "com.apple.SecurityServer" }],
  ["mach-lookup", { "global-name": "com.apple.coreservices.launchservicesd" }],
  ["mach-lookup", { "global-name": "com.apple.pasteboard.1" }],
  ["mach-lookup", { "global-name": "com.apple.cfprefsd.agent" }],
  ["mach-lookup", { "global-name": `${FACTS.badge}.not` }],
  ["appleevent-send", {}],
  ["job-creation", {}],
  ["signal", { target: "others" }],
  ["process-info-pidinfo", { target: "others" }],
  ["sysctl-read", { "sysctl-name": "kern.procargs2" }],
  ["file-write-mode", { path: "/dev/ttys003" }],
  ["file-read-data", { path: "/dev/ttys009" }],
  ["file-ioctl", { path: "/dev/ttys003", "ioctl-command": 0x80017472 }],
])("%s of %o is closed", (operation, subject) => {
  expect(evaluate({ rules: [{ path: "/Users/me/proj", access: "write" }] })(operation, subject)).toBe(false);
});

test("a narrowed network leaves the named ports, and no service that sends packets", () => {
  const allows = evaluate({ rules: [], hostPorts: [3128], serverPorts: [3000] });
  const at = (side: string, port: number) => ({ [side]: `tcp localhost:${port}` });
  const ports = [3128, 3000, 22];
  expect(ports.filter((port) => allows("network-outbound", at("remote", port)))).toEqual([3128, 3000]);
  expect(ports.filter((port) => allows("network-inbound", at("local", port)))).toEqual([3000]);
  expect(allows("network-outbound", { remote: "ip" })).toBe(false);
  expect(allows("network-outbound", { path: "/private/var/run/mDNSResponder" })).toBe(false);
  for (const name of ["com.apple.dnssd.service", "com.apple.trustd.agent"]) {
    expect(allows("mach-lookup", { "global-name": name })).toBe(false);
  }
});
