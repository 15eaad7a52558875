// Whoever imports the package's index loads every file that it names, and these need child processes and sockets.
import type * as Asker from "./approval/asker.ts";
import type * as Pending from "./approval/pending.ts";
import type * as Checks from "./checks.ts";
import type * as Keys from "./ssh/make-keys.ts";

export const ask: typeof Asker.ask = async (...args) => (await import("./approval/asker.ts")).ask(...args);

export const listPending: typeof Pending.listPending = async () =>
  (await import("./approval/pending.ts")).listPending();

export const answerPending: typeof Pending.answerPending = async (...args) =>
  (await import("./approval/pending.ts")).answerPending(...args);

export const checkBridges: typeof Checks.checkBridges = async (...args) =>
  (await import("./checks.ts")).checkBridges(...args);

export const makeSshKeys: typeof Keys.makeSshKeys = async () => (await import("./ssh/make-keys.ts")).makeSshKeys();
