# make          runs the study, and prints its headline figures
# make test     runs the tests
# make lint     runs the linters and the type checker
# make setup    only prepares .venv
# make full     runs the full study, into results/full
# make certify  after an edit to an engine, shows that its records stay the same
# make graph    draws the rule graph for the docs, with Graphviz
# make weights  learns the planner's weights again
# make calibration  fits the chances of `advise` again, after a change to the planner

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: study full certify graph weights calibration test lint setup

study: $(READY)
	@$(BIN)/klondike study

full: $(READY)
	@$(BIN)/klondike study --config workflow/configs/full.yaml --out results/full

certify: $(READY)
	$(BIN)/pytest --quiet -m certifying
	@$(BIN)/python -P -m klondike._stages.certify $(ENGINES) --new $(NEW)

graph: $(READY)
	$(BIN)/python scripts/draw_rule_graph.py

weights: $(READY)
	$(BIN)/klondike study -- weights
	mv results/weights/* src/klondike/_players/planner/weights/
	rmdir results/weights

calibration: $(READY)
	$(BIN)/python benchmarks/advice.py --fit
	$(BIN)/python benchmarks/advice.py

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow/rules

setup: $(READY)

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 14) else "The pinned libraries need Python 3.11 to 3.13. Name one: make PYTHON=python3.11")'
	@echo "Installing into .venv"
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --quiet --disable-pip-version-check --no-compile --requirement requirements.txt
	@$(BIN)/pip install --quiet --quiet --disable-pip-version-check --no-deps --editable .
	@# On every core and without the libraries' tests, which is far quicker than pip. Some hold templates.
	@$(BIN)/python -m compileall -qq -j 0 -x '/tests/' src .venv/lib > /dev/null 2>&1 || true
	@touch $@
