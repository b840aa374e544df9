PYTHON ?= python3
BIN = .venv/bin

.PHONY: test test-all lint

test: .venv/test
	$(BIN)/python -m pytest -n auto

# The same bits from one seed on every interpreter that can be found.
test-all: .venv/test
	$(BIN)/python -m tests.same_bits

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/test .venv/lint: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$(@F)]'
	touch $@
