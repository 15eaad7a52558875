import { userPath } from "@paddock/sys";

/** A path in confine's state folder, which no sandbox may write. Both commands use it, so one `--approve` serves both. */
export const bridgePath = (...names: string[]): string => userPath("STATE", "confine", "bridges", ...names);
