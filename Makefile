PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint test-oldest notebooks gallery calibration speed

demo: $(VENV)/.base
	$(BIN)/rrbstats compare data/recorded/wrk --by folder --metric throughput \
		--pair-by timestamp --detect 10%

test: $(VENV)/.test
	$(BIN)/python -m pytest -q -n auto

lint: $(VENV)/.test $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-oldest: $(VENV)/.base
	$(BIN)/python -m pip install -q uv
	$(BIN)/uv venv -q --clear --python $(BIN)/python $(VENV)/oldest
	$(BIN)/uv pip install -q --python $(VENV)/oldest --resolution lowest-direct -r pyproject.toml --extra test -e .
	$(VENV)/oldest/bin/python -m pytest -q -n auto

notebooks: $(VENV)/.test
	$(BIN)/python notebooks/refresh.py

gallery: $(VENV)/.test
	$(BIN)/python docs/gallery.py

calibration: $(VENV)/.base
	$(BIN)/python benchmarks/calibration.py

speed: $(VENV)/.benchmarks
	$(BIN)/python benchmarks/speed.py

$(VENV)/.base: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rrbstats needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e .
	@touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.benchmarks: $(VENV)/.%: $(VENV)/.base
	$(BIN)/python -m pip install -q -e '.[$*]'
	@touch $@
