PREFIX ?= $(HOME)/.local
DESTDIR ?=

# npm runs this file in global mode when it installs from a git URL, and pnpm would inherit that.
PNPM_INSTALL := npm_config_global=false npx --yes pnpm@10 install --frozen-lockfile --ignore-scripts --prod=false \
	--config.confirmModulesPurge=false
BIN := node_modules/.bin
INSTALLED := node_modules/.installed
AGENTS := node_modules/.installed-agents

.PHONY: build demo test test-kernels unit check format bench dist install uninstall clean

build: $(INSTALLED)
	$(BIN)/tsx scripts/build.ts

$(INSTALLED): package.json pnpm-lock.yaml pnpm-workspace.yaml $(wildcard packages/*/package.json)
	$(PNPM_INSTALL) --filter '!@paddock/test-agents'
	@touch $@

$(AGENTS): $(INSTALLED) test/agents/package.json
	$(PNPM_INSTALL)
	@touch $@

demo: build
	sh scripts/demo.sh

test: build $(AGENTS)
	$(BIN)/vitest run --configLoader native $(ARGS)

test-kernels: build
	$(BIN)/tsx test/kernels/run.ts $(ARGS)

unit: build
	$(BIN)/vitest run --configLoader native --project unit $(ARGS)

check: $(INSTALLED)
	$(BIN)/biome ci --error-on-warnings .
	$(BIN)/tsc

format: $(INSTALLED)
	$(BIN)/biome check --write .

bench: build
	$(BIN)/tsx bench/main.ts $(ARGS)

dist: build
	$(BIN)/tsx scripts/dist.ts

install: build
	$(BIN)/tsx scripts/install.ts "$(DESTDIR)$(PREFIX)"

uninstall:
	sh scripts/uninstall.sh "$(DESTDIR)$(PREFIX)"

clean:
	rm -rf dist packages/*/dist node_modules packages/*/node_modules test/agents/node_modules
