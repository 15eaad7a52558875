import * as fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { test } from "../fixtures/world.ts";
import { inPlace, MAY_FAIL } from "./each-tier.ts";

test("what is remembered of a large folder hides no new link, secret or repository", async ({ world, project }) => {
  project.write(Object.fromEntries(Array.from({ length: 2100 }, (_, at) => [`many/${at % 20}/${at}`, "text"])));
  project.write({ ".gitignore": "*.env\n", "many/4/old.env": "KEY=0", "many/5/.claude/notes": "" });
  // Only what has not changed just now is remembered.
  await setTimeout(100);
  const closed = async () => (await inPlace(project, "true", MAY_FAIL)).stderr.match(/many\/[\w/.]+/g)?.sort();
  const names = async () => [...new Set(await closed())];
  expect(await names()).toEqual(["many/4/old.env"]);
  await inPlace(project, "true", "-r", "many/4/old.env");
  const homes = `${world.home.path}/.local/state/confine/homes`;
  const listing = `${homes}/${fs.readdirSync(homes).find((name) => name.endsWith("listing"))}`;
  const { ino } = fs.statSync(listing);

  fs.linkSync(`${project.path}/many/1/1`, `${world.path}/other-name`);
  project.write({ "many/2/new.env": "KEY=1" });
  const all = ["many/1/1", "many/2/new.env", "many/4/old.env"];
  expect(await names()).toEqual(all);
  expect(fs.statSync(listing).ino).toBe(ino);
  const plant =
    "git init -q many/3; echo >many/3/.git/hooks/pre-commit; mkdir many/5/.claude/hooks; echo >many/5/.claude/hooks/x";
  await inPlace(project, plant, ...all.flatMap((path) => ["-w", path]));
  expect(["many/3/.git/hooks/pre-commit", "many/5/.claude/hooks/x"].filter(project.has)).toEqual([]);

  fs.truncateSync(listing, 5000);
  expect(await names()).toEqual(all);
});
