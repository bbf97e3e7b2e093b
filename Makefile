PYTHON ?= python3.11
BIN := .venv/bin

.PHONY: install demo test test-slow lint docs lock

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

demo: install
	$(BIN)/trailerctl demo

test: install
	$(BIN)/trailerctl models download
	$(BIN)/pytest

test-slow: install
	$(BIN)/trailerctl models download
	$(BIN)/pytest -m slow

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python docs/write_cli.py | diff docs/cli.md -

docs: install
	$(BIN)/python docs/write_cli.py > docs/cli.md

# Resolves pyproject.toml afresh. The build tag is dropped so that the lock holds on any platform.
lock:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet torch==2.13.0 --editable '.[dev]'
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock
