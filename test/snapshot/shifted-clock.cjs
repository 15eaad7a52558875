// Preloaded into a command: moves its wall clock by the milliseconds in the file that CLOCK_SHIFT names.
const { readFileSync } = require("node:fs");

const realNow = Date.now;
Date.now = () => realNow() + Number(readFileSync(process.env.CLOCK_SHIFT, "utf8"));
