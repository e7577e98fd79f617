PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := $(VENV)/installed
# What pip is held to. `test-versions` changes it.
VERSIONS ?= --constraint constraints.txt
OLDEST_PYTHON ?= python3.11
NEWEST_PYTHON ?= python3.13

.PHONY: install demo lint test pytest test-slow test-versions gpu-report constraints

install: $(INSTALLED)

$(INSTALLED): pyproject.toml setup.py constraints.txt $(wildcard patches/*)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install $(VERSIONS) --editable ".[dev]"
	$(BIN)/pip check
	$(BIN)/python -m compileall -q .vendor
	$(BIN)/python -c "open('$@', 'w')"

demo: $(INSTALLED)
	$(BIN)/allennlp srl-view --text "The baker sold warm bread to a sailor. Her generosity surprised him."
	$(BIN)/allennlp train fixtures/configs/mixture.jsonnet -s out/demo --force
	$(BIN)/allennlp evaluate out/demo/model.tar.gz fixtures/dependency/dev.conll09
	echo '{"sentence": "The baker sold warm bread to a sailor."}' | $(BIN)/allennlp predict out/demo/model.tar.gz -

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint pytest

pytest: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2

test-slow: $(INSTALLED)
	$(BIN)/pytest -m slow

test-versions:
	$(MAKE) pytest PYTHON=$(OLDEST_PYTHON) VENV=.venv-oldest VERSIONS="torch==2.11.* transformers==5.17.*"
	$(MAKE) pytest PYTHON=$(NEWEST_PYTHON) VENV=.venv-newest VERSIONS=--upgrade

gpu-report: $(INSTALLED)
	$(BIN)/python -m benchmarks.gpu_report gpu-report.md

constraints: $(INSTALLED)
	{ head -n 1 constraints.txt; $(BIN)/pip freeze --exclude-editable | sed 's/+.*//'; } > constraints.new
	mv constraints.new constraints.txt
