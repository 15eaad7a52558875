packages:
  - packages/*

# Both ship their binaries as packages, so neither needs its install script.
ignoredBuiltDependencies:
  - esbuild
  - koffi
