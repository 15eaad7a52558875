import { isTerminal, nearPath, notice, print, wantsColour } from "@paddock/cli";
import { notArrived, offerChanges } from "@paddock/forks";
import { pairRenames, patchChunks } from "@paddock/patch";
import { type Comparison, forkWord } from "./comparison.ts";
import { destinationOf, refuseLosingPipe } from "./destination.ts";
import { jsonListing, nameStatus, statListing } from "./listings.ts";
import { page } from "./pager.ts";
import { findReader, outlive } from "./reader.ts";
import { readerView } from "./reader-view.ts";
import { inSafeWrites } from "./safe-cuts.ts";

export const FORMS = ["stat", "name-status", "json"] as const;

export interface Display {
  /** A patch, where none is named. */
  form: (typeof FORMS)[number] | undefined;
  context: number;
  usePager: boolean;
}

const LISTINGS = { stat: statListing, "name-status": nameStatus, json: jsonListing };

export async function showChanges(comparison: Comparison, { form, context, usePager }: Display): Promise<void> {
  const { changes, fork, target } = comparison;
  if (changes.length === 0 && form !== "json") return;
  if (form) {
    const listing = LISTINGS[form](pairRenames(changes), wantsColour(1));
    return page([listing], usePager && form !== "json" && isTerminal(1));
  }
  const destination = target === undefined ? undefined : destinationOf(target);
  const options = { ...destination, context };
  if (isTerminal(1))
    return page(readerView(patchChunks(changes, { ...options, forReader: true }), wantsColour(1)), usePager);
  const reader = findReader();
  if (destination && reader.kind !== "looks") {
    refuseLosingPipe(destination, changes, fork && `fsdiff --apply ${forkWord(fork)}`);
  }
  const offered = fork ? offerChanges(fork, changes, reader.kind === "kept") : changes;
  const patch = patchChunks(offered, options);
  for (const chunk of reader.kind === "applies" ? inSafeWrites(patch) : patch) print(chunk);
  if (!fork || reader.kind !== "applies" || !outlive(reader.pid)) return;
  if (notArrived(fork, offered).length < offered.length) return;
  notice(
    `none of the patch is in ${nearPath(fork.source)}`,
    `\`fsdiff --apply ${forkWord(fork)}\` merges what git cannot apply`,
  );
}
