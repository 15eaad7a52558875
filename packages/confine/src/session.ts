import { beginSession, outlineOf } from "@paddock/agents";
import { type Ending, OWN_FAILURE, report, toFailure } from "@paddock/cli";
import type { Attachment } from "./attachment.ts";

export const withSession: Attachment = async (run, next) => {
  const { request, place, host } = run;
  const end = beginSession(host.state, {
    command: outlineOf(request.command),
    profile: request.profile ?? null,
    project: place.source,
    fork: place.isFork ? place.folder : null,
  });
  let refused: string[] = [];
  function note(ending: Ending): Ending {
    try {
      end(ending, refused);
    } catch (error) {
      // The command has run, and how it ended matters more than the log.
      report(error);
    }
    return ending;
  }
  return next({ ...run, onRefused: (hosts) => (refused = hosts) }).then(note, (error) => {
    note({ code: toFailure(error).status ?? OWN_FAILURE });
    throw error;
  });
};
