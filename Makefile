PYTHON ?= python3
HOST ?= 0.0.0.0
PORT ?= 8000
BIN := .venv/bin

.PHONY: run setup test test-postgres lint

run: setup
	$(BIN)/qbt serve --demo --host $(HOST) --port $(PORT)

setup: .venv/installed

test: setup
	$(BIN)/pytest $(ARGS)

# The tests that use the database, again, on a throwaway PostgreSQL.
test-postgres: setup
	$(BIN)/python -m tests.services $(BIN)/pytest -m database $(ARGS)

lint: setup node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: pyproject.toml uv.lock | $(BIN)/uv
	$(BIN)/uv sync --frozen --all-extras --inexact --compile-bytecode --python $(BIN)/python
	touch $@

node_modules: package-lock.json
	npm ci
	touch $@
