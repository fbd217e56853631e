PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install test lint

demo: install
	$(BIN)/inspect eval rexwild/mcq -T dataset=demo --model hf-vision/HuggingFaceTB/SmolVLM-256M-Instruct

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[local,study,dev]" $(PIP_ARGS)
	touch $@

test: install
	$(BIN)/pytest --numprocesses 2

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff check --preview --select unspecified-encoding src
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIN)/inspect-evals-lint rexwild_inspect
