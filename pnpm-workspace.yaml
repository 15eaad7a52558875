packages:
  - packages/*
  - test/agents

# These ship their binaries as packages, so none needs its install script.
ignoredBuiltDependencies:
  - "@anthropic-ai/claude-code"
  - esbuild
  - koffi
