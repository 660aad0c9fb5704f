PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint system-packages

run: .venv/installed | system-packages
	$(BIN)/digitpad-gui

test: .venv/installed-dev | system-packages
	$(BIN)/python -m pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

system-packages:
	@PYTHON="$(PYTHON)" sh scripts/system-packages.sh

$(BIN)/pip: | system-packages
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[dev]"
	@touch $@ .venv/installed
