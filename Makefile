PYTHON ?= python3
CORES ?= 2
BIN := .venv/bin

.PHONY: install run test lint docs

install: .venv/.installed

.venv/.installed: envs/requirements.txt envs/requirements-dev.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r envs/requirements.txt -r envs/requirements-dev.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

run: install
	$(BIN)/snakemake --cores $(CORES)
	@echo "Open results/quick/report/index.html"

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses $(CORES) --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/Snakefile workflow/rules
	$(BIN)/snakemake --lint

docs: install
	$(BIN)/python -m jointgraph.report.includes README.md docs/*.md
