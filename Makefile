# Each target installs what it needs into .venv. Choose the interpreter with PYTHON=python3.13.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: report test test-thorough test-wheel test-lowest lint docs bench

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

# The tests, on the lowest versions that pyproject.toml allows.
test-lowest: .venv/tools
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct --editable '.[test]'
	.venv/lowest/bin/pytest --numprocesses auto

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

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/tools: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/product
