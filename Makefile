PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
READY := .venv/.ready

.PHONY: setup demo quick tools test test-all lint lab lectures bench

setup: $(READY)

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet -r requirements.txt
	.venv/bin/python -m pip install --quiet --no-deps --editable .
	touch $@

demo: setup
	rm -rf demo
	.venv/bin/evalcourse demo --out demo

quick: setup
	.venv/bin/python -m pytest -n 2 --dist loadgroup -m "not slow and not browser"

# Without these, the tests of JupyterLite and of Colab's library versions are skipped.
tools: setup
	.venv/bin/python scripts/fetch_test_tools.py

test: setup
	.venv/bin/python -m pytest -n 2 --dist loadgroup -m "not exhaustive"

test-all: setup
	.venv/bin/python -m pytest -n 2 --dist loadgroup

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

# Formgrader lists the units that are in the gradebook.
gradebook.db: | $(READY)
	.venv/bin/evalcourse release

lab: gradebook.db setup
	mkdir -p exchange
	.venv/bin/jupyter lab --allow-root --LabApp.default_url=/lab/tree/notebooks/01-positives-negatives.ipynb $(LAB_OPTIONS)

lectures: setup
	.venv/bin/evalcourse lectures --out site

bench: setup
	for benchmark in grading holds term techniques mutants scoring explorers exams; do .venv/bin/python benchmarks/$$benchmark.py || exit; done
	.venv/bin/python benchmarks/diagnosis.py benchmarks/answers.jsonl
	.venv/bin/python tests/differential.py 120
