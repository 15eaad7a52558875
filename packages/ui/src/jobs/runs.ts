import { listSessions, outcomeOf } from "@paddock/agents";
import { answerPending, listPending } from "@paddock/bridges";
import { Failure } from "@paddock/cli";
import * as v from "valibot";
import { job, shortPath, text } from "../job.ts";

const MOST_SESSIONS = 1000;

export const runJobs = [
  job("sessions", {}, (_, { state }) =>
    listSessions(state)
      .slice(-MOST_SESSIONS)
      .reverse()
      .map((session) => ({
        id: session.id,
        start: Date.parse(session.start),
        seconds: session.seconds,
        outcome: outcomeOf(session),
        command: session.command.join(" "),
        profile: session.profile,
        place: shortPath(session.fork ?? session.project),
        isInPlace: session.fork === null,
        refused: session.refused,
      })),
  ),

  job("approvals", {}, () => listPending()),

  job("answer", { id: text, answer: v.picklist(["yes", "hold", "no"]) }, async ({ id, answer }) => {
    if (await answerPending(id, answer)) return null;
    throw new Failure("", "that question no longer waits for an answer");
  }),

  job("health", {}, (_, { examine }) => examine()),
];
