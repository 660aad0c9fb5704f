# Any Python will do here: the installer gets the one in .python-version.
PYTHON ?= python3
export PYTHON
BIN := .venv/bin
# In the project's folder, pyenv would refuse to run any Python but one that it may not have.
INSTALL := cd / && $(PYTHON) "$(CURDIR)/scripts/install.py" --no-launcher

.PHONY: run test lint system-packages

run: .venv/installed | system-packages
	$(BIN)/digitpad-gui

test: .venv/installed-dev | system-packages
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

system-packages:
	@sh scripts/system-packages.sh

.venv/installed: pyproject.toml .python-version
	$(INSTALL)
	@touch $@

.venv/installed-dev: pyproject.toml .python-version
	export UV_COMPILE_BYTECODE=0 && $(INSTALL) --extras dev
	@touch $@ .venv/installed
