# Each target makes its own environment in .venv. It needs only Python 3.11 or later.

PYTHON ?= python3
# The slow tests mostly wait for simulated tanks in real time, so two cores keep four workers going.
WORKERS ?= 4
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --quiet --constraint constraints.txt
# Stamps: the product is installed; so are the development tools.
PRODUCT := .venv/.product
TOOLS := .venv/.tools
LOWEST := .tools/lowest
PROGRAMS := chromium firefox-esr gcc libc6-dev webkit2gtk-driver xvfb mosquitto ngspice openssl systemd $(if $(shell command -v npm),,npm)

# Tools from outside PyPI go in .tools. The pages need no build: Node.js only checks them.
MICROPYTHON_VERSION := 1.29
MICROPYTHON := .tools/micropython
PICO_STUBS := .tools/pico-stubs
WEB_TOOLS := .tools/web
WEB_BIN := $(WEB_TOOLS)/node_modules/.bin
WEB_PACKAGES := @biomejs/biome@2.6.11 typescript@7.1.2
OPENAPI_PACKAGES := openapi-typescript@7.13.0 typescript@5.9.3
OPENAPI_TOOL := .tools/openapi/node_modules/.bin/openapi-typescript
API_TYPES := .tools/api.d.ts
NODE_RED_VERSION := 4.1.18
NODE_RED := .tools/node-red/node_modules/node-red/red.js

.DEFAULT_GOAL := help
.PHONY: help demo setup

help: ## List these targets
	@grep '^[a-z-]*:.*## ' Makefile | sed 's/:.*## /\t/' | expand -t 18

demo: $(PRODUCT) ## Run the daemon with simulated tanks fighting (ARGS="--lan")
	$(BIN)/tankbridge demo $(ARGS)

setup: $(TOOLS) ## Install the product and the development tools in .venv

# Checks
.PHONY: test lint firmware-check web-check wheel-check lowest-check

test: $(TOOLS) ## Run the tests (ARGS="-k serial"); those that need a missing program are skipped
	PICO_UF2= $(BIN)/pytest --numprocesses $(WORKERS) --dist worksteal $(ARGS)

lint: $(TOOLS) ## Check style, types and import layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

firmware-check: $(TOOLS) micropython $(PICO_STUBS)/machine.pyi ## Compile the firmware; check its types for a Pico W
	@for file in $$(find firmware hil/pico -name '*.py'); do \
		$(MICROPYTHON)/bin/mpy-cross -march=armv6m -o .tools/compiled.mpy $$file || exit 1; done
	$(BIN)/mypy --config-file firmware/mypy.ini

web-check: $(WEB_TOOLS)/.installed $(API_TYPES) ## Lint the pages, and check their types against the OpenAPI file
	$(WEB_BIN)/biome check --error-on-warnings
	$(WEB_BIN)/tsc

wheel-check: $(TOOLS) micropython ## Install the last commit as a wheel and as a git URL, outside the checkout, and run it
	$(BIN)/python -m tests.operating.check_install

lowest-check: $(TOOLS) ## Run the demo, and the tests of files and links, on the lowest versions that are allowed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --compile-bytecode --resolution lowest-direct --editable .
	$(BIN)/uv pip install --quiet --python $(LOWEST) hypothesis playwright pytest pytest-asyncio
	$(LOWEST)/bin/pytest --quiet tests/hil/test_demo.py tests/cli tests/files tests/links tests/test_i18n.py

# Upkeep
.PHONY: format web-format schemas constraints

format: $(TOOLS) ## Format the code, and make ruff's safe fixes
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

web-format: $(WEB_TOOLS)/.installed ## Format the pages' JavaScript and CSS
	$(WEB_BIN)/biome check --write

schemas: $(PRODUCT) ## Write docs/schemas/ again from the models
	$(BIN)/python -m bridge.web.specs docs/schemas

constraints: ## Pin the newest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear .tools/constraints
	.tools/constraints/bin/python -m pip install --quiet --editable '.[dev]'
	.tools/constraints/bin/python -m pip freeze --exclude-editable > constraints.txt

# Measurements. `bench` needs Linux, Mosquitto, a C compiler, and Node.js with npm.
.PHONY: chip faults noise laser bench bench-firmware bench-page

chip: $(TOOLS) ## Test and measure the firmware on an emulated RP2040 (PICO_UF2=file.uf2; see docs/chip.md)
	$(BIN)/pytest tests/chip
	$(BIN)/python -m hil.emulated.bench $(ARGS)

faults: $(PRODUCT) ## Fire 100,000 hits through 100 kills of the daemon, and check each (ARGS="--seed 2")
	$(BIN)/python -m hil.faults $(ARGS)

noise: $(PRODUCT) ## Count false hits in a million frames of noise, and detections under jitter
	$(BIN)/python -m hil.noise

laser: $(PRODUCT) ## Find where the simulated laser sensor stops working, and when the guard acts (needs ngspice)
	$(BIN)/python -m hil.circuits

bench: $(PRODUCT) $(NODE_RED) ## Measure the daemon beside Node-RED (ARGS="--rounds 5", or "--only stop late")
	@$(BIN)/python -m hil.bench $(NODE_RED) --scratch .tools $(ARGS)

bench-firmware: $(PRODUCT) micropython ## Look for leaks over a simulated day on MicroPython
	$(BIN)/python -m hil.firmware_bench

bench-page: $(TOOLS) ## Measure the console with 100 vehicles and 100,000 entries (needs Chromium)
	$(BIN)/python -m tests.console.bench

# Tools
.PHONY: programs micropython

programs: ## Install the Debian packages that some tests need
	@dpkg-query --show --showformat '$${Status}\n' $(PROGRAMS) 2>&1 | grep -qv 'ok installed' || exit 0; \
	as_root="$$([ "$$(id -u)" = 0 ] || echo sudo) env DEBIAN_FRONTEND=noninteractive"; \
	$$as_root apt-get update -qq && $$as_root apt-get install -qq --no-install-recommends $(PROGRAMS)

micropython: $(MICROPYTHON)/bin/micropython ## Install MicroPython's unix port in .tools (needs micromamba)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: set PYTHON=")'
	$(PYTHON) -m venv .venv

$(PRODUCT): pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing tankbridge in .venv. The first time takes about a minute."
	$(INSTALL) --editable .
	@touch $@

$(TOOLS): pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing tankbridge and its development tools in .venv. The first time takes about two minutes."
	$(INSTALL) --editable '.[dev]'
	@touch $@ $(PRODUCT)

$(NODE_RED):
	npm install --prefix .tools/node-red --ignore-scripts --no-audit --no-fund --no-package-lock --loglevel error \
		node-red@$(NODE_RED_VERSION)

$(MICROPYTHON)/bin/micropython:
	@command -v micromamba >/dev/null || { echo "MicroPython comes from conda-forge, which needs micromamba." \
		"Install it (https://mamba.readthedocs.io), then run this again." >&2; exit 1; }
	micromamba create --yes --quiet --prefix $(abspath $(MICROPYTHON)) --channel conda-forge \
		micropython=$(MICROPYTHON_VERSION)

$(PICO_STUBS)/machine.pyi: | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --quiet --target $(PICO_STUBS) \
		micropython-rp2-rpi-pico-w-stubs==1.29.0.post1 micropython-stdlib-stubs==1.29.0.post2

$(WEB_TOOLS)/.installed: Makefile
	@command -v npm >/dev/null || { echo "npm is not installed: run 'apt-get install npm'" >&2; exit 1; }
	mkdir -p $(WEB_TOOLS)
	npm install --prefix $(WEB_TOOLS) --no-package-lock --no-audit --no-fund --ignore-scripts --save-exact $(WEB_PACKAGES)
	@touch $@

# Apart from the other web tools, because it needs TypeScript 5.
$(OPENAPI_TOOL):
	npm install --prefix .tools/openapi --no-package-lock --no-audit --no-fund --ignore-scripts $(OPENAPI_PACKAGES)

$(API_TYPES): docs/schemas/openapi.json | $(OPENAPI_TOOL)
	$(OPENAPI_TOOL) $< --output $@ --root-types --root-types-no-schema-prefix
