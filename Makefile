PYTHON ?= python3
BIN = .venv/bin

.PHONY: test test-slow test-all properties lint docs vectors peers bench evaluations pycma noise mutants

test: .venv/test
	$(BIN)/python -m pytest -n auto -m "not slow"

test-slow: .venv/test
	$(BIN)/python -m pytest -n auto -m slow

# The same bits from one seed on every interpreter that can be found.
test-all: .venv/test
	$(BIN)/python -m tests.same_bits

# The invariants, on many more examples than in `make test`, and new ones in each run.
properties: .venv/test
	$(BIN)/python -m pytest -n auto tests/properties --hypothesis-profile=long

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The parts of the docs that are made from the source.
docs: .venv/test
	$(BIN)/python -m tests.api_page
	$(BIN)/python -m tests.oracle.spec_tables

vectors: .venv/test
	$(BIN)/python -m tests.oracle.vectors data/vectors

# These five install other libraries, in environments of their own under .venvs/.
peers: .venv/test
	$(BIN)/python -m pytest tests/peers/check_*.py

bench: .venv/test
	$(BIN)/python -m tests.bench.speed $(ONLY)

evaluations: .venv/test
	PYTHONPATH=$$($(BIN)/python -m tests.bench.peer_path) pypy3 -m tests.bench.evaluations $(ONLY)

pycma: .venv/test
	OMP_NUM_THREADS=1 $$($(BIN)/python -m tests.bench.peer_path pycma) -m tests.bench.pycma

noise: .venv/test
	$$($(BIN)/python -m tests.bench.peer_path gymnasium) -m tests.bench.noise $(ONLY)

# Lists the mutants that were not killed, and then the scores.
mutants: .venv/mutants
	$(BIN)/mutmut run
	$(BIN)/mutmut results
	$(BIN)/mutmut results --all true | $(BIN)/python -m tests.mutation_score

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/test .venv/lint .venv/mutants: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$(@F)]'
	touch $@
