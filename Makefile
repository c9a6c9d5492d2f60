PYTHON ?= python3
CORES ?= 2
BIN := .venv/bin

.PHONY: install run test quick lint docs site

install: .venv/.installed

.venv/.installed: envs/requirements.txt envs/requirements-dev.txt pyproject.toml
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit("jointgraph needs Python 3.11 to 3.13, but $(PYTHON) is %d.%d. Name another: make PYTHON=python3.13" % sys.version_info[:2])'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r envs/requirements.txt -r envs/requirements-dev.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# The trap keeps make from adding a line of its own after Ctrl-C.
run: install
	@trap 'exit 0' INT; $(BIN)/jointgraph run --brief --cores $(CORES)

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses $(CORES) --dist loadfile --no-loadscope-reorder

quick: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses $(CORES) --dist loadfile -m "not slow"

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow/Snakefile workflow/rules
	$(BIN)/snakemake --lint

docs: install
	$(BIN)/python docs/scripts/headlines.py
	$(BIN)/python -m jointgraph.report.includes README.md docs/*.md docs/*/*.md

site: install
	$(BIN)/python docs/scripts/gather.py
	$(BIN)/zensical build --clean --strict
