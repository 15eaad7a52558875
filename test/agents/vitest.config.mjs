import { defineConfig } from "vitest/config";

// These files are named so that `make test` does not find them.
export default defineConfig({ test: { include: ["test/agents/*.proof.ts"], testTimeout: 300_000 } });
