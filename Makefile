VENV ?= .venv
BIN = $(VENV)/bin
NEW_ENOUGH = import sys; assert sys.version_info >= (3, 11)
passes = $(shell $(1) -c '$(2)' 2>/dev/null && echo $(1))
PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.13 python3.12 python3.11,$(call passes,$(name),$(NEW_ENOUGH))) python3)
# An environment that is missing, half made or of too old a Python is made again.
REMAKE := $(if $(call passes,$(BIN)/python,$(NEW_ENOUGH); import pip),,environment)

.PHONY: demo test lint environment

demo: $(VENV)/installed
	$(BIN)/crowdlink demo $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	CROWDLINK_DATA_DIR=$(VENV)/lint-data $(BIN)/mypy
	$(BIN)/lint-imports

environment:
	@$(PYTHON) -c '$(NEW_ENOUGH)' 2>/dev/null || { \
	  echo "Crowdlink needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) -V 2>&1)." \
	    "Install a later one, or name it: make demo PYTHON=/path/to/python" >&2; exit 1; }
	$(PYTHON) -m venv $(if $(wildcard $(VENV)/pyvenv.cfg),--clear) $(VENV)

$(VENV)/installed: pyproject.toml $(REMAKE)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml $(REMAKE)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/installed
