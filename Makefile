PYTHON ?= python3
SEED ?= 1
BIN := .venv/bin
PACKAGES := scoring_core htk_compat kaldi_compat nist_compat samescore
PYTEST := $(BIN)/pytest -q -n auto
BENCHMARKS := api 'commands $(if $(LEGACY),--legacy $(abspath $(LEGACY)))' result_files experiments keywords
BYTE_COMPILE := $(BIN)/python -m compileall -q
# pip would compile in a folder that it throws away. `setup` compiles once, and then what changes.
INSTALL := SAMESCORE_UNCOMPILED=1 $(BIN)/python -m pip install -q -e

.PHONY: setup example test test-compiled test-checked test-uncompiled lint bench

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --upgrade pip setuptools
	$(INSTALL) .
	touch $@

.venv/dev-installed: .venv/installed
	$(INSTALL) '.[dev]'
	touch $@

# A compiled module hides its source, so every target rebuilds what has changed.
setup: .venv/installed
	$(BIN)/python setup.py -q build_ext --inplace
	$(BYTE_COMPILE) $(PACKAGES)

# Compiling takes a minute, and three utterances do not need it.
example: export SAMESCORE_UNCOMPILED = 1
example:
	$(PYTHON) -m venv build/example
	build/example/bin/python -m pip install -q --no-deps . Cython
	cd fixtures/example && ../../build/example/bin/HResults -t -I ref.mlf words rec.mlf

# Without a C compiler there is only one build to test.
test: $(if $(shell command -v $(firstword $(CC))),test-compiled test-checked) test-uncompiled

test-compiled: .venv/dev-installed setup
	$(PYTEST)

test-checked: .venv/dev-installed
	SAMESCORE_BOUNDS_CHECKS=1 $(BIN)/python setup.py -q build -b build/checked-work --build-lib build/checked
	$(BYTE_COMPILE) build/checked
	PYTHONPATH=$(CURDIR)/build/checked $(PYTEST) -m every_build --build checked

test-uncompiled: .venv/dev-installed
	rm -rf build/uncompiled
	$(BIN)/python setup.py -q build_py --build-lib build/uncompiled
	$(BYTE_COMPILE) build/uncompiled
	SAMESCORE_UNCOMPILED=1 PYTHONPATH=$(CURDIR)/build/uncompiled $(PYTEST) -m every_build --build uncompiled

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 $(PACKAGES)
	$(BIN)/lint-imports

# Times an install from a wheel, made by a current pip, as users have it. A miss fails at the end.
bench:
	$(PYTHON) -m venv --clear build/bench
	build/bench/bin/python -m pip install -q --upgrade pip
	build/bench/bin/python -m pip install -q '.[bench]'
	ln -s $(CURDIR)/benchmarks build/bench/benchmarks
	cd build/bench && status=0 && for benchmark in $(BENCHMARKS); do \
	    bin/python -m benchmarks.$$benchmark --seed $(SEED) || status=1; \
	done && exit $$status
