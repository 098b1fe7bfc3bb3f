PYTHON ?= python3
BIN := .venv/bin
UV := .venv/uv/bin/uv

.PHONY: run test lint types bench windows

run: .venv/.run
	$(BIN)/catlab $(ARGS)

# Debian keeps nginx in /usr/sbin.
test: .venv/.dev
	PATH="$$PATH:/usr/sbin" $(BIN)/pytest -n 2 $(ARGS)

# The browser's types are made afresh, so a page that has drifted from the server fails tsc.
types: .venv/.dev node_modules/.package-lock.json
	npm run --silent types

lint: types
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PYTHONPATH=app $(BIN)/lint-imports
	npx biome ci --colors=off --error-on-warnings
	npx tsc
	npx dockerfile-utils lint Dockerfile

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

# Wine's own C library lacks functions that NumPy calls, so Microsoft's takes its place.
windows: export WINEDLLOVERRIDES := ucrtbase=n,b;mscoree,mshtml=
windows: export WINEPREFIX := $(CURDIR)/build/windows/wine
windows: export WINEDEBUG := -all
windows: .venv/.dev
	tests/windows/prepare.sh
	$(BIN)/pytest tests/windows/under_wine.py $(ARGS)

# uv installs the locked versions. It lives inside .venv, so only Python and make are needed.
$(UV):
	$(PYTHON) -m venv --without-pip .venv
	$(PYTHON) -m venv .venv/uv
	.venv/uv/bin/pip install --quiet uv==0.14.0

.venv/.run: pyproject.toml uv.lock | $(UV)
	$(UV) sync --locked --inexact --no-dev --compile-bytecode --python $(BIN)/python
	touch $@

.venv/.dev: pyproject.toml uv.lock | $(UV)
	$(UV) sync --locked --compile-bytecode --python $(BIN)/python
	touch $@ .venv/.run

node_modules/.package-lock.json: package.json package-lock.json
	npm ci
