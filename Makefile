PORT ?= 8000
NETBOX_PYTHON ?= python3.12
BIN := .venv/bin
RUN := $(BIN)/python
ifeq ($(shell uname),Darwin)
# macOS drops DYLD_* from what make and its shell inherit, so each recipe sets it to find Homebrew's Pango.
RUN := DYLD_FALLBACK_LIBRARY_PATH="$$(brew --prefix 2>/dev/null)/lib:/usr/local/lib:/usr/lib" $(RUN)
endif
PYTEST := $(RUN) -m pytest -n auto --dist loadfile

.PHONY: run test quick lint format wheel sample benchmark netbox

run: .venv/.runtime .venv/.pdf
	$(RUN) manage.py serve --port $(PORT)

test: .venv/.development .venv/.pdf
	$(PYTEST) $(ARGS)

quick: .venv/.development
	$(PYTEST) --quick $(ARGS)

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

sample: .venv/.development .venv/.pdf
	$(RUN) -m tools.sample_proposal

benchmark: .venv/.development .venv/.pdf
	$(RUN) -m tools.benchmark $(ARGS)

netbox: .venv/.development .venv-netbox/bin/netbox
	$(RUN) -m tools.netbox .venv-netbox/bin/python $(ARGS)

# NetBox pins its own Django and needs a newer Python, so it gets an environment of its own.
.venv-netbox/bin/netbox:
	$(NETBOX_PYTHON) -m venv .venv-netbox
	.venv-netbox/bin/pip install --quiet --disable-pip-version-check netbox==4.7.3

$(BIN)/pip:
	@python=$$(PYTHON="$(PYTHON)" sh tools/system_packages.sh python) && "$$python" -m venv .venv

# Without these everything else still works, so a failure is tried again next time and stops nothing.
.venv/.pdf: | $(BIN)/pip
	@if sh tools/system_packages.sh pdf; then touch $@; else echo "Going on without them."; fi

.venv/.runtime: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt --editable .
	@touch $@

.venv/.development: requirements-dev.txt .venv/.runtime
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	@touch $@
