# make          runs the study, and prints its headline figures
# make test     runs the tests
# make lint     runs the linters and the type checker
# make setup    only prepares .venv, with all that the commands and the Python API need
# make setup-dev  adds the tools for tests and linting, and a kernel for the notebooks
# make full     runs the full study, into results/full
# make certify  after an edit to an engine, shows that its records stay the same
# make graph    draws the rule graph for the docs, with Graphviz
# make weights  learns the planner's weights again
# make calibration  fits and checks the chances of `advise`, after a change to a player

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
DEV_READY := .venv/.dev-ready

# A study is many short processes. Each would compile the same modules if none could be saved.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: study full certify graph weights calibration test lint setup setup-dev

study: $(READY)
	@$(BIN)/klondike study

full: $(READY)
	@$(BIN)/klondike study --config workflow/configs/full.yaml --out results/full

certify: $(DEV_READY)
	$(BIN)/pytest --quiet -m certifying
	@$(BIN)/python -P -m klondike._stages.certify $(ENGINES) --new $(NEW)

graph: $(READY)
	$(BIN)/python scripts/draw_rule_graph.py

weights: $(READY)
	$(BIN)/klondike study -- weights
	mv results/weights/* src/klondike/_players/planner/weights/
	rmdir results/weights

calibration: $(READY)
	$(BIN)/python benchmarks/advice.py --fit classic --positions 300
	$(BIN)/python benchmarks/advice.py --fit yukon easthaven --positions 120
	$(BIN)/python benchmarks/advice.py --fit "with a waste" --positions 40
	$(BIN)/python benchmarks/advice.py
	$(BIN)/python benchmarks/advice.py --endgames --positions 1000

test: $(DEV_READY)
	$(BIN)/pytest

lint: $(DEV_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow/rules

setup: $(READY)

setup-dev: $(DEV_READY)

# Installing

# The minor versions of Python that pyproject.toml allows: the first, and the one after the last.
MINORS := $(shell sed -n 's/^requires-python = ">=3\.\(.*\),<3\.\(.*\)"/\1, \2/p' pyproject.toml)
CHECK_PYTHON := import sys; allowed = range($(MINORS)); \
	advice = "The pinned libraries need Python 3.{0} to 3.{1}. Name one: make PYTHON=python3.{1}"; \
	sys.exit(0 if sys.version_info[1] in allowed else advice.format(allowed[0], allowed[-1]))

# uv is far quicker than pip, but reads none of its settings. So pip does the work wherever it has
# been given another index than PyPI, or a proxy, and wherever uv fails.
PIP := $(BIN)/pip --disable-pip-version-check
UV := uv==0.14.0
define install
{ ! $(PIP) config list | grep -qE '\.(index-url|no-index|proxy)=' \
	&& { test -x $(BIN)/uv || $(PIP) install --quiet $(UV); } \
	&& $(BIN)/uv pip install --quiet --python $(BIN)/python $(1); } 2> /dev/null \
|| $(PIP) install --quiet --quiet --no-compile $(1)
endef

# Large parts of the libraries that the study never imports, and so need no compiling.
UNUSED := /(tests|pip|setuptools|pkg_resources|lexers|numba/cuda|scipy/(io|ndimage|signal|stats))/

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c '$(CHECK_PYTHON)'
	@echo "Installing into .venv"
	@$(PYTHON) -m venv .venv
	@$(call install,--requirement requirements.txt --editable .)
	@# Some libraries hold templates, which do not compile.
	@$(BIN)/python -m compileall -qq -j 0 -x '$(UNUSED)' src .venv/lib > /dev/null 2>&1 || true
	@touch $@

$(DEV_READY): $(READY) requirements-dev.txt
	@echo "Installing the tools for tests and linting"
	@$(call install,--requirement requirements.txt --requirement requirements-dev.txt)
	@touch $@
