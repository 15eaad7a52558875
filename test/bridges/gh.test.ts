import { randomBytes } from "node:crypto";
import { describe, expect } from "vitest";
import { inPlace, MAY_FAIL, onEachTier } from "../confine/each-tier.ts";
import { lacks } from "../fixtures/needs.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { startGitHub, TOKEN } from "./servers.ts";
import { answering, configure } from "./user.ts";

describe.skipIf(lacks("gh", "openssl", "curl"))("gh", () => {
  onEachTier((test) => {
    test("gh reads unasked, changes only after a yes, and never holds the token", async ({ world, project }) => {
      const served = await startGitHub(world);
      const script = `gh api user -q .login; gh api graphql -f query='{ viewer { login } } # mutation' --silent; gh auth token; env
        gh api repos/o/r/issues -f title=Hello --silent
        ! gh api graphql -f query='query A { a } mutation B { ...F } fragment F on Mutation { harmless: deleteIssue { id } }'`;
      const { stdout, stderr, asked } = await answering(
        world,
        ["yes", "no"],
        inPlace(project, script, "--allow", "gh"),
      );
      expect(served()).toEqual(["GET /user", "POST /graphql", "POST /repos/o/r/issues"]);
      expect(asked.map(({ quoted }) => quoted[0])).toEqual(["POST /repos/o/r/issues", "deleteIssue"]);
      expect(asked[0].quoted[1]).toContain("Hello");
      expect(stdout).toMatch(/^someone\n.*placeholder/);
      expect(stdout + stderr).toContain("the user refused");
      expect(stdout + stderr).not.toContain(TOKEN);
    });
  });

  anyTier("git fetches unasked, and each push, small or large, asks once", async ({ world, project }) => {
    await startGitHub(world);
    await world.git("clone", "-q", "--bare", project.path, "o/r.git");
    project.write({ large: randomBytes(3 * 2 ** 20) });
    const url = "https://github.com/o/r.git";
    const script = `git clone -q git@github.com:o/r.git "$TMPDIR/copy"; git push -q ${url} main:small; ! git push -q ${url} :small
      git add large; git commit -qm Large; git push -q ${url} main:large`;
    const { asked } = await answering(world, ["yes", "no", "yes"], inPlace(project, script, "--allow", "gh"));
    expect(asked.map(({ quoted }) => quoted)).toEqual([
      ["o/r", "create refs/heads/small"],
      ["o/r", "delete refs/heads/small"],
      ["o/r"],
    ]);
    expect(asked.map(({ title }) => title.includes("cannot be shown"))).toEqual([false, false, true]);
    expect(await world.at("o/r.git").git("branch", "--format=%(refname:short)")).toBe("large\nmain\nsmall");
  });

  anyTier(
    "what would mint a credential, cannot be read, is too large or gets no answer never has the token",
    async ({ world, project }) => {
      const served = await startGitHub(world);
      configure(world, { ask: { wait: "0.1s" } });
      const script = `api() { path=$1; shift; curl -s -o /dev/null -w '%{http_code} ' -H "authorization: token $GH_TOKEN" "$@" https://api.github.com/$path; }
      api repos/o/r/actions/runners/registration-token -X POST; api user/keys -d key=mine; api graphql --json '{"query": "mutation {"}'
      head -c 2000000 /dev/zero | api graphql --json @-; api repos/o/r -X DELETE
      for n in $(seq 12); do api repos/o/r/issues/$n -X PATCH & done; wait; api user`;
      const { stdout } = await inPlace(project, script, "--allow", "gh", MAY_FAIL);
      expect([stdout.trim(), served()]).toEqual([`403 403 403 413 403 ${"403 ".repeat(12)}200`, ["GET /user"]]);
    },
  );
});
