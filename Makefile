PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench fuzz train

demo: .venv/demo-installed
	$(BIN)/kg build data/papers --sample
	$(BIN)/kg leaderboard PondQA
	$(BIN)/kg provenance "Marten 70B" --benchmark LakeBench
	$(BIN)/kg check data/vole.tex --fail-on never
	$(BIN)/kg provenance NPO
	$(BIN)/kg check data/draft.tex --fail-on never
	$(BIN)/kg export -o sample.ttl

test: .venv/dev-installed
	$(BIN)/pytest -q -n 2

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev-installed
	@$(BIN)/python -m benchmarks $(PARTS)

fuzz: .venv/dev-installed
	$(BIN)/python -m benchmarks.fuzz 5000

train: .venv/dev-installed
	$(BIN)/python -m training $(CORPUS) $(BUNDLES) $(if $(STEPS),--steps $(STEPS))

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/demo-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[serve]'
	@touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
