PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed

.PHONY: install demo lint test test-slow constraints

install: $(INSTALLED)

$(INSTALLED): pyproject.toml setup.py constraints.txt $(wildcard patches/*)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	$(BIN)/pip check
	$(BIN)/python -m compileall -q .vendor
	touch $@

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

test: lint
	$(BIN)/pytest --numprocesses 2

test-slow: $(INSTALLED)
	$(BIN)/pytest -m slow

constraints: $(INSTALLED)
	{ head -n 1 constraints.txt; $(BIN)/pip freeze --exclude-editable | sed 's/+.*//'; } > constraints.new
	mv constraints.new constraints.txt
