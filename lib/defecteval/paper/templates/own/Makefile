PYTHON ?= python3
BIN := .venv/bin

.PHONY: paper html pdf verify lab

paper: .venv/ready
	$(BIN)/defecteval paper

html pdf: paper
	$(BIN)/defecteval $@

verify: .venv/ready
	$(BIN)/defecteval verify

lab: .venv/ready
	$(BIN)/python -m jupyterlab

.venv/ready: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -r requirements.txt
	touch $@
