PYTHON ?= python3
BIN := .venv/bin
ON := $(if $(SCHEDULER),--scheduler "$(SCHEDULER)")

# pip would compile on one core, and also the parts that are never imported. `make paper` compiles what it imports.
COMPILE := { $(BIN)/python -m compileall -qq -j 0 -x '/(tests?|jedi|debugpy|cuda|sandbox|tsa|lexers)/' .venv/lib lib || true; }
.venv/ready paper verify: export PYTHONDONTWRITEBYTECODE :=

ifneq ($(wildcard ../shared/data),)
export DEFECTEVAL_DATA ?= $(abspath ../shared/data)
endif

.DEFAULT_GOAL := help
.PHONY: help env paper verify html pdf test lint lab seal benchmarks bench clean
.NOTPARALLEL:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-8s %s\n", $$1, $$2}' Makefile

env: .venv/with-cluster .venv/with-dev .venv/with-lab .venv/with-pdf .venv/with-site ## Build .venv with every extra (each target installs what it needs)

# An activated environment made from environment.yml already holds the packages: .venv only borrows them.
# Otherwise the locked pip comes first: it installs the rest in half the time of the one that Python 3.11 brings.
.venv/ready: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "defecteval needs Python 3.11 or newer: make PYTHON=python3.11")'
	@[ ! -t 2 ] || echo "Building .venv (once; under a minute)" >&2
	@if [ -n "$$CONDA_PREFIX" ] && $(PYTHON) -c 'import arff, editables, lazy_loader, numba, papermill, scikit_posthocs' 2>/dev/null; then \
		$(PYTHON) -m venv --clear --system-site-packages .venv && touch .venv/borrowed && \
		$(BIN)/python -m pip install -q --no-deps --no-build-isolation -e .; \
	else \
		$(PYTHON) -m venv .venv && $(BIN)/python -m pip install -q --no-compile -c requirements.lock pip && \
		$(BIN)/python -m pip install -q --no-compile -c requirements.lock -e .; \
	fi >.venv.log 2>&1 || { cat .venv.log; exit 1; }
	@mv .venv.log $@

.venv/with-%: .venv/ready
	@$(BIN)/python -m pip install -q --no-compile $(if $(wildcard .venv/borrowed),--no-build-isolation,-c requirements.lock) \
		-e '.[$*]' >.venv.log 2>&1 || { cat .venv.log; exit 1; }
	@$(COMPILE)
	@mv .venv.log $@

RUNS := .venv/ready $(if $(SCHEDULER),.venv/with-cluster)

paper: $(RUNS) ## Rebuild every notebook, table and figure (SCHEDULER=address runs on Dask)
	@$(BIN)/defecteval paper $(ON)

verify: $(RUNS) ## Recompute from the raw data with an empty cache; fail if results/ disagrees
	@$(BIN)/defecteval verify $(ON)

html: paper .venv/with-site ## Build site/, the notebooks and the manual as pages that open offline
	@$(BIN)/defecteval html

pdf: paper .venv/with-pdf ## Render the article as figures/paper.pdf
	@$(BIN)/defecteval pdf

test: .venv/with-cluster .venv/with-dev .venv/with-pdf .venv/with-site $(if $(BOOSTERS),.venv/with-boosters) ## Run the tests (BOOSTERS=1 adds XGBoost, LightGBM and CatBoost)
	@$(BIN)/python -m pytest -q -n auto --dist loadgroup

lint: .venv/with-dev ## Run ruff on all code and mypy on lib/
	@$(BIN)/python -m ruff check .
	@$(BIN)/python -m ruff format --check .
	@$(BIN)/python -m mypy

lab: .venv/with-lab ## Open the notebooks in JupyterLab
	@PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m jupyterlab --ServerApp.root_dir=. --LabApp.default_url=/lab/tree/notebooks

seal: .venv/ready ## Vouch that the numbered notebooks read no file of yours, so that unchanged ones are skipped
	@$(BIN)/python -c 'import pathlib, defecteval.paper.stamps as stamps; stamps.write_seals(pathlib.Path("notebooks"))'

benchmarks: .venv/ready ## Store the field's results of the four benchmarks in the package
	@$(BIN)/python -c 'import defecteval as de; [de.benchmark(name).store() for name in de.entering.DESIGNS]'

bench: .venv/ready ## Time each feature beside its peer (ONLY=name picks one)
	@$(BIN)/python benchmarks/run.py $(ONLY)

clean: ## Remove stamps and scratch output; keeps .venv, the cache and all that is committed
	rm -rf .build site
