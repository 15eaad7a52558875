import { inOneContainer } from "../examples/machines.ts";
import { SLOW } from "../examples/slow.ts";

inOneContainer(SLOW);
