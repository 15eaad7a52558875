PREFIX ?= $(HOME)/.local
DESTDIR ?=

# npm runs this file in global mode when it installs from a git URL, and pnpm would inherit that.
PNPM_INSTALL := npm_config_global=false npm_config_update_notifier=false npx --yes pnpm@10 install \
	--frozen-lockfile --ignore-scripts --prod=false --config.confirmModulesPurge=false
BIN := node_modules/.bin
INSTALLED := node_modules/.installed
AGENTS := node_modules/.installed-agents
MORE_AGENTS := $(CURDIR)/test/agents/more/node_modules

.PHONY: build demo test test-agents test-kernels test-vm unit check format phrases bench dist install uninstall clean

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

# Some of these agents need Node 22.19.
$(MORE_AGENTS)/.installed: test/agents/more/package.json
	node -e 'process.exit(parseFloat(process.versions.node) >= 23 ? 0 : 1)' || test -x $(MORE_AGENTS)/.node/bin/node || \
		micromamba create -y -q -p $(MORE_AGENTS)/.node -c conda-forge 'nodejs=22.*'
	cd test/agents/more && PATH="$(MORE_AGENTS)/.node/bin:$$PATH" npm install --ignore-scripts --no-package-lock --no-audit --no-fund
	cd $(MORE_AGENTS)/opencode-ai && node postinstall.mjs
	@touch $@

test-agents: build $(AGENTS) $(MORE_AGENTS)/.installed
	$(BIN)/vitest run --configLoader native --config test/agents/vitest.config.mjs $(ARGS)

test-kernels: build
	$(BIN)/tsx test/kernels/run.ts $(ARGS)

test-vm: build
	$(BIN)/tsx --eval 'require("./test/fixtures/guest-image.ts").guestImage()'
	sh test/vm/isolated.sh $(BIN)/vitest run --configLoader native test/vm $(ARGS)
	$(BIN)/vitest run --configLoader native --config test/provision/vitest.config.mjs

unit: build
	$(BIN)/vitest run --configLoader native --project unit $(ARGS)

check: $(INSTALLED)
	$(BIN)/biome ci --error-on-warnings .
	$(BIN)/tsc
	$(BIN)/tsc -p packages/ui/page

format: $(INSTALLED)
	$(BIN)/biome check --write .

phrases: $(INSTALLED)
	$(BIN)/tsx scripts/phrases.ts

bench: build
	$(BIN)/tsx bench/main.ts $(ARGS)

dist: build
	$(BIN)/tsx scripts/dist.ts

install: build
	$(BIN)/tsx scripts/install.ts "$(DESTDIR)$(PREFIX)"

uninstall:
	sh scripts/uninstall.sh "$(DESTDIR)$(PREFIX)"

clean:
	rm -rf dist packages/*/dist node_modules packages/*/node_modules test/agents/node_modules $(MORE_AGENTS)
