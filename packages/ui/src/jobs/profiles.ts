import {
  allAgents,
  copyProfile,
  createProfile,
  listPresets,
  listProfiles,
  OPTIONS,
  openProfile,
  profileFiles,
  readProfileFile,
  writeProfileFile,
} from "@paddock/agents";
import { Failure } from "@paddock/cli";
import { setAsideNotices, settleShared } from "@paddock/planted";
import { failureNotice } from "@paddock/store";
import type { Note } from "../api.ts";
import { job, text } from "../job.ts";
import { stampOf } from "../tickets.ts";

export const profileJobs = [
  job("profiles", {}, () => {
    const problems: Note[] = [];
    const profiles = listProfiles((error) => problems.push(failureNotice(error)));
    return { profiles, presets: listPresets(), agents: allAgents().map(({ name }) => name), problems };
  }),

  job(
    "createProfile",
    { name: text, agent: text, preset: text },
    ({ name, agent, preset }) => createProfile(name, agent, preset).name,
  ),

  job("copyProfile", { from: text, name: text }, ({ from, name }) => copyProfile(from, name).name),

  job("removeProfile", { name: text }, ({ name }, { removeProfile, state }) => {
    removeProfile(name, state);
    return null;
  }),

  job("profileFiles", { name: text }, ({ name }) => profileFiles(openProfile(name))),

  job("readFile", { name: text, file: text }, async ({ name, file }, { state }) => {
    const profile = openProfile(name);
    // All of a saved file counts as the user's, so it must not hold what a run has planted so far.
    const planted = await settleShared(state, profile.home);
    const notes = planted ? setAsideNotices(planted, "confine --accept") : [];
    if (planted?.failures.length) throw new Failure(name, "cannot be edited now", notes.flat().join("\n"));
    const contents = readProfileFile(profile, file) ?? "";
    // Saving would replace the bytes that could not be read.
    if (contents.includes("\ufffd")) throw new Failure(file, "is not UTF-8 text", "use `confine --edit-profile`");
    return { text: contents, stamp: stampOf(contents), notes };
  }),

  job("saveFile", { name: text, file: text, text, stamp: text }, ({ name, file, text, stamp }, { checkOptions }) => {
    const profile = openProfile(name);
    if (file === OPTIONS) checkOptions(profile.options, text);
    if (stampOf(readProfileFile(profile, file) ?? "") !== stamp)
      throw new Failure(
        file,
        "was changed while you edited it, so it is not saved",
        "copy your text, then press Revert",
      );
    writeProfileFile(profile, file, text);
    return { stamp: stampOf(text) };
  }),
];
