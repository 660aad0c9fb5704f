# Any Python will do here: it only installs uv, which brings the one in .python-version.
PYTHON ?= python3
export PYTHON
BIN := .venv/bin
UV := sh scripts/uv.sh
WANTED := $(shell cat .python-version)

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

# An environment of the right Python is kept, with whichever build of torch the user put there.
.venv/python-$(WANTED): | system-packages
	@$(BIN)/python --version 2>/dev/null | grep -qF "Python $(WANTED)." || \
		$(UV) venv --clear --seed --python $(WANTED) .venv
	@touch $@

.venv/installed: pyproject.toml .venv/python-$(WANTED)
	$(UV) pip install --python .venv --editable .
	@touch $@

.venv/installed-dev: pyproject.toml .venv/python-$(WANTED)
	$(UV) pip install --python .venv --editable ".[dev]"
	@touch $@ .venv/installed
