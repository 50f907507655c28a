PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench

run: $(VENV)/.requirements
	$(BIN)/streamlit run app.py $(ARGS)

test: $(VENV)/.requirements-dev
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: $(VENV)/.requirements-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.requirements-bench
	$(BIN)/python -m benchmarks $(if $(DATA),--data "$(DATA)") $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# Each list of requirements is installed when first needed, and again when it changes.
$(VENV)/.%: %.txt requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r $<
	touch $@
