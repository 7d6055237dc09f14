ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

.PHONY: demo test benchmark

demo: .venv/demo.installed
	$(BIN)/python examples/demo.py

test: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2 --dist loadfile

benchmark: .venv/peers.installed
	$(BIN)/python -m benchmarks $(ARGS)

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/%.installed: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	$(BIN)/python -c "open('$@', 'w').close()"
