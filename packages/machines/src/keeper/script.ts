import { join } from "node:path";

export const KEEPER_SCRIPT = join(__dirname, "keeper.cjs");
