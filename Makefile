PYTHON ?= python3
BIN := .venv/bin

ORTHOPHOTO ?= ../shared/data/surveys/accra/ortho.tif
GEOAI ?= build/geoai

.PHONY: up down demo test install lint bench bench-gpu

demo: .venv/plain
	$(BIN)/landwatch demo

up: .venv/plain
	$(BIN)/landwatch up --detach
	$(BIN)/landwatch load-demo
	@echo "This link logs you in, once. For another: $(BIN)/landwatch login"
	@$(BIN)/landwatch login --site synthetic-delta

down: .venv/plain
	$(BIN)/landwatch down

test: install
	$(BIN)/pytest

install: .venv/dev

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/plain $(GEOAI)/installed
	$(BIN)/python -m benchmarks.against_geoai $(ORTHOPHOTO) $(GEOAI)/bin/python

bench-gpu: install $(GEOAI)/installed
	$(BIN)/python -m benchmarks.against_geoai $(ORTHOPHOTO) $(GEOAI)/bin/python --rates

$(GEOAI)/installed:
	$(PYTHON) -m venv $(GEOAI)
	$(GEOAI)/bin/pip install --quiet geoai-py==0.40.1
	touch $@

# The demo needs no torch, so it installs far less than the tests do.
.venv/plain: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/plain

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Landwatch needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
