PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: run test lint format wheel sample benchmark

run: .venv/.runtime
	$(BIN)/python manage.py serve --port $(PORT)

test: .venv/.development
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

format: .venv/.development
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

wheel: .venv/.development
	$(BIN)/python -m build --wheel

sample: .venv/.development
	$(BIN)/python -m tools.sample_proposal

benchmark: .venv/.development
	$(BIN)/python -m tools.benchmark $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "UpStation needs Python 3.11 or later. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.runtime: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt --editable .
	@touch $@

.venv/.development: requirements-dev.txt .venv/.runtime
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	@touch $@
