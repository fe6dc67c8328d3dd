PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/python -m pip install
IN_PARALLEL := --numprocesses auto --maxprocesses 4 --dist loadfile
# Between them, these use every direct dependency.
QUICK_TESTS := $(addprefix tests/,cli datasets estimators export model reading solvers \
	pages/test_explore.py studies/test_workers.py::test_processes_started_from_a_thread_give_the_same_results \
	studies/test_workers.py::test_a_dask_cluster_gives_the_same_results_though_its_only_worker_dies)

.PHONY: run test test-lowest lint bench

run: .venv/installed
	$(BIN)/sllc $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(IN_PARALLEL) $(ARGS)

test-lowest: .venv-lowest/installed
	.venv-lowest/bin/python -m pytest $(IN_PARALLEL) $(QUICK_TESTS) $(ARGS)

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --no biome check --error-on-warnings
	npx --no tsc

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: requirements-dask.txt requirements-dev.txt requirements-test.txt .venv/installed
	$(INSTALL) --editable '.[dev]'
	touch $@

# The test tools have no floors, so they come afterwards, at their newest.
.venv-lowest/installed: .venv/installed-dev
	$(BIN)/uv venv --clear --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip install --system-certs --python .venv-lowest --resolution lowest-direct \
		--requirement requirements.txt --requirement requirements-dask.txt
	$(BIN)/uv pip install --system-certs --python .venv-lowest --requirement requirements-test.txt
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
