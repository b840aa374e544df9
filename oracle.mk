BIN = .venv/bin

.PHONY: vectors peers

vectors:
	$(BIN)/python -m refnet.oracle.vectors data/vectors

# Other libraries, each installed in an environment of its own under .venvs/.
peers:
	$(BIN)/python -m pytest tests/peers/check_*.py
