PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
ON := $(if $(SCHEDULER),--scheduler "$(SCHEDULER)")

ifneq ($(wildcard ../shared/data),)
export DEFECTEVAL_DATA ?= $(abspath ../shared/data)
endif

.DEFAULT_GOAL := help
.PHONY: help env paper verify html test lint lab bench clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-8s %s\n", $$1, $$2}' Makefile

env: $(READY) ## Build .venv (the other targets do so when needed)

# An activated environment made from environment.yml already holds every package: .venv only borrows them.
$(READY): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "defecteval needs Python 3.11 or newer: make PYTHON=python3.11")'
	@[ ! -t 2 ] || echo "Building .venv (once; about a minute)" >&2
	@if [ -n "$$CONDA_PREFIX" ] && $(PYTHON) -c 'import arff, editables, numba, papermill, scikit_posthocs' 2>/dev/null; then \
		$(PYTHON) -m venv --clear --system-site-packages .venv && \
		$(BIN)/python -m pip install -q --no-deps --no-build-isolation -e .; \
	else \
		$(PYTHON) -m venv .venv && \
		$(BIN)/python -m pip install -q -c requirements.lock -e '.[cluster,dev]'; \
	fi >.venv.log 2>&1 || { cat .venv.log; exit 1; }
	@mv .venv.log $@

paper: env ## Rebuild every notebook, table and figure (SCHEDULER=address runs on Dask)
	@$(BIN)/defecteval paper $(ON)

verify: env ## Recompute from the raw data with an empty cache; fail if results/ disagrees
	@$(BIN)/defecteval verify $(ON)

html: paper ## Build site/, the notebooks as pages that open offline
	@$(BIN)/defecteval html

test: env ## Run the tests
	@$(BIN)/python -m pytest -q -n auto --dist loadgroup

lint: env ## Run ruff on all code and mypy on lib/
	@$(BIN)/python -m ruff check .
	@$(BIN)/python -m ruff format --check .
	@$(BIN)/python -m mypy

lab: env ## Open the notebooks in JupyterLab
	@PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m jupyterlab notebooks

bench: env ## Time each feature beside its peer (ONLY=name picks one)
	@$(BIN)/python benchmarks/run.py $(ONLY)

clean: ## Remove stamps and scratch output; keeps .venv, the cache and all that is committed
	rm -rf .build site
