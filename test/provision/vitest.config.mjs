import { defineConfig } from "vitest/config";

// These files are named so that `make test` does not find them.
export default defineConfig({ test: { include: ["test/provision/*.slow.ts"], hookTimeout: 900_000 } });
