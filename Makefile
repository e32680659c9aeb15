PYTHON ?= python3
SEED ?= 1
BIN := .venv/bin
PACKAGES := scoring_core htk_compat kaldi_compat nist_compat samescore
PYTEST := $(BIN)/pytest -q -n auto

.PHONY: setup example test test-compiled test-checked test-uncompiled lint bench

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --upgrade pip
	$(BIN)/python -m pip install -q -e '.[dev]'
	touch $@

# A compiled module hides its source, so every target rebuilds what has changed.
setup: .venv/installed
	@$(BIN)/python setup.py -q build_ext --inplace

example: setup
	cd fixtures/example && ../../$(BIN)/HResults -t -I ref.mlf words rec.mlf

# Without a C compiler there is only one build to test.
test: $(if $(shell command -v $(firstword $(CC))),test-compiled test-checked) test-uncompiled

test-compiled: setup
	$(PYTEST)

test-checked: setup
	SAMESCORE_BOUNDS_CHECKS=1 $(BIN)/python setup.py -q build -b build/checked-work --build-lib build/checked
	PYTHONPATH=$(CURDIR)/build/checked $(PYTEST) -m every_build --build checked

test-uncompiled: setup
	$(BIN)/python setup.py -q build_py --force --build-lib build/uncompiled
	PYTHONPATH=$(CURDIR)/build/uncompiled $(PYTEST) -m every_build --build uncompiled

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 $(PACKAGES)
	$(BIN)/lint-imports

# Times an install from a wheel, made by a current pip, as users have it.
bench:
	$(PYTHON) -m venv --clear build/bench
	build/bench/bin/python -m pip install -q --upgrade pip
	build/bench/bin/python -m pip install -q '.[bench]'
	ln -s $(CURDIR)/benchmarks build/bench/benchmarks
	cd build/bench && bin/python -m benchmarks.api --seed $(SEED); api=$$?; \
	bin/python -m benchmarks.commands --seed $(SEED) $(if $(LEGACY),--legacy $(abspath $(LEGACY))) && exit $$api
