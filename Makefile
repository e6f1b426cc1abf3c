# `make run` and `make test` need only Python 3.15 or later. `make lint` also needs Node.js 26,
# and `make lock` needs uv.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PYTHON_VERSION := $(shell cat .python-version)
CHECK_VERSION = import sys; sys.exit(sys.version_info < tuple(map(int, "$(PYTHON_VERSION)".split("."))))
# After an in-place upgrade, the environment links to the new Python but has the old one's packages.
CHECK_PACKAGES = import os, sysconfig; os.stat(sysconfig.get_path("purelib"))
# Empty when the environment is missing, or was made by an older or since removed Python.
VENV_IS_SUPPORTED := $(shell $(BIN)/python -c '$(CHECK_PACKAGES); $(CHECK_VERSION)' 2>/dev/null && echo yes)
SUITE = $(BIN)/python -m pytest -n auto --dist loadgroup
BROWSER_SUITE = $(BIN)/python -m pytest -n auto --maxprocesses 4
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check
LOCK = uv pip compile pyproject.toml --quiet --universal --generate-hashes \
	--python-version $(PYTHON_VERSION) --no-annotate --custom-compile-command "make lock"

.PHONY: run demo test test-invariants test-browser test-cross-browser test-confidentiality test-hostile test-api test-postgresql test-hosting faults bench screenshots messages lint lint-javascript lock

# Options go in ARGS: make run ARGS="--host 0.0.0.0"
run: $(VENV)/run.stamp
	$(BIN)/python manage.py serve $(ARGS)

demo: $(VENV)/run.stamp
	@$(BIN)/python manage.py demo

# Playwright's event loop breaks later asyncio tests, so the browser tests have a call of their own.
test: $(VENV)/dev.stamp
	$(SUITE) -m "not every_command"
	$(BROWSER_SUITE) tests/browser/test_resolution.py

# After each command: live pages equal a reload, hidden changes stay hidden, and exports round-trip.
test-invariants: $(VENV)/dev.stamp
	$(SUITE) -m every_command

test-browser: $(VENV)/dev.stamp
	$(BROWSER_SUITE) tests/browser

# WebKitGTK has no headless mode, so it needs a virtual display.
test-cross-browser: $(VENV)/dev.stamp
	xvfb-run --auto-servernum --server-args="-screen 0 1600x1200x24" \
	$(BIN)/python -m pytest tests/browser/cross_browser.py

# A long run of the state machine: make test-confidentiality STEPS=100000 SEED=1000 PROCESSES=2
# SEED=<sequence> STEPS=1 replays one sequence. KEEP_GOING=1 lists one violation of each kind.
# After a clean run, it checks that the machine finds a leak when a selector has no filter.
STEPS ?= 20000
SEED ?= 1
PROCESSES ?= 1
test-confidentiality: $(VENV)/dev.stamp
	CONFIDENTIALITY_STEPS=$(STEPS) CONFIDENTIALITY_SEED=$(SEED) \
	CONFIDENTIALITY_PROCESSES=$(PROCESSES) CONFIDENTIALITY_KEEP_GOING=$(KEEP_GOING) \
	$(BIN)/python -m pytest -n $(PROCESSES) -rP --tb=short tests/confidentiality/test_machine.py
	$(BIN)/python -m pytest -n $(PROCESSES) --tb=short tests/confidentiality/removed_filters.py

test-hostile: $(VENV)/dev.stamp
	$(SUITE) tests/authorization/hostile_input.py

# Fuzzes the HTTP API against its OpenAPI document. Another run: make test-api SEED=2
test-api: $(VENV)/dev.stamp
	API_FUZZING_SEED=$(SEED) $(BIN)/python -m pytest -s tests/api/fuzzing.py

# These four start throwaway servers of their own, from the programs that .ci/run installs.
test-postgresql: $(VENV)/dev.stamp
	$(BIN)/python -m tooling.harness.run_with_postgresql $(SUITE)
	$(BIN)/python -m tooling.harness.run_with_postgresql $(SUITE) tests/authorization/hostile_input.py

test-hosting: $(VENV)/dev.stamp
	$(BIN)/python -m pytest -n 2 --dist loadfile tests/hosting
	$(BIN)/python -m pytest tests/browser/scaled_out.py

# Some trials only: make faults ARGS="full-disk crowd"
faults: $(VENV)/dev.stamp
	$(BIN)/python -m tests.fault_injection.runner $(ARGS)

# Some rows only, or another seed: make bench ARGS="table pages --seed 2"
bench: $(VENV)/dev.stamp
	$(BIN)/python -m bench $(ARGS)

screenshots: $(VENV)/dev.stamp
	$(BIN)/python -m pytest tests/browser/screenshots.py

messages: $(VENV)/dev.stamp
	$(BIN)/python -m tooling.messages

lint: $(VENV)/dev.stamp lint-javascript
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests prove that the checks can fail. They need Node.js, so `make test` does not collect them.
lint-javascript: $(VENV)/dev.stamp node_modules/.package-lock.json
	$(BIN)/python -m tooling.check_javascript
	$(BIN)/python -m pytest --quiet tests/tooling/javascript_checks.py

lock:
	$(LOCK) --output-file requirements/run.txt --extra checkout
	$(LOCK) --output-file requirements/dev.txt --extra dev --constraints requirements/run.txt

$(VENV)/pyvenv.cfg: $(if $(VENV_IS_SUPPORTED),,FORCE)
	@$(PYTHON) -c '$(CHECK_VERSION)' || { echo "Python $(PYTHON_VERSION) or later is needed: name one, as in make run PYTHON=python$(PYTHON_VERSION)" >&2; exit 1; }
	$(PYTHON) -m venv $(if $(wildcard $@),--clear) $(VENV) || { rm -f $@; exit 1; }

$(VENV)/%.stamp: requirements/%.txt $(VENV)/pyvenv.cfg
	@echo "Installing $< into $(VENV)"
	@$(INSTALL) --require-hashes --requirement $<
	@touch $@

node_modules/.package-lock.json: package.json package-lock.json
	@command -v npm >/dev/null || { echo "make lint needs Node.js 26 or later, with npm" >&2; exit 1; }
	npm ci --no-audit --no-fund

FORCE:
