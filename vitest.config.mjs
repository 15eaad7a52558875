import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const project = (name, include) => ({
  test: { name, include: [include], testTimeout: 120_000, hookTimeout: 120_000, setupFiles: "test/fixtures/seed.ts" },
});

const isLong = ({ moduleId }) =>
  /test\/(vm\/qemu|machines\/|provision\/|vmctl\/(run|life)|install|confine\/own)/.test(moduleId);

/** A long file that started last would run on alone. */
class LongFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  test: {
    maxWorkers: "100%",
    sequence: { sequencer: LongFirst },
    projects: [project("unit", "packages/*/src/**/*.test.ts"), project("commands", "test/**/*.test.ts")],
  },
});
