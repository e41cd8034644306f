# Each target installs what it needs into .venv. Choose the interpreter with PYTHON=python3.15.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: report test test-thorough test-wheel lint docs bench mutate

report: .venv/product
	$(BIN)/twoteachers verify

test: lint
	$(BIN)/pytest --numprocesses auto

test-thorough: .venv/tools
	$(BIN)/pytest --numprocesses auto --hypothesis-profile thorough --timeout 0

# A wheel, installed outside the checkout, must write the whole report.
test-wheel: .venv/product
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir "$$scratch" . && \
	$(PYTHON) -m venv "$$scratch/env" && \
	"$$scratch/env/bin/pip" install --quiet --constraint constraints.txt "$$scratch"/*.whl && \
	cd "$$scratch" && env/bin/twoteachers verify

# Slow. Pass options as in make mutate OPTIONS='--size 20'.
mutate: .venv/tools
	$(BIN)/python -m tests.mutation $(OPTIONS)

lint: .venv/tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: report
	$(BIN)/twoteachers errata > docs/errata.md
	cp report/figures/figure-4.png docs/figure-4.png

bench: .venv/product
	for script in benchmarks/*.py; do $(BIN)/python $$script || exit 1; done

# Made afresh when the required Python changes, so that an older one is not kept.
$(BIN)/pip: .python-version
	$(if $(shell $(PYTHON) -c 'import sys; print("yes" * (sys.version_info >= (3, 15)))'),,\
	  $(error twoteachers needs Python 3.15 or later; name one, as in make PYTHON=python3.15))
	$(PYTHON) -m venv --clear .venv

.venv/product: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/tools: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/product
