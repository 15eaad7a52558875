import { defineConfig } from "vitest/config";

const project = (name, include) => ({
  test: { name, include: [include], testTimeout: 120_000, hookTimeout: 120_000, setupFiles: "test/fixtures/seed.ts" },
});

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [project("unit", "packages/*/src/**/*.test.ts"), project("commands", "test/**/*.test.ts")],
  },
});
