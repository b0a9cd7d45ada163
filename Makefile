PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
SOURCES := pyproject.toml constraints.txt $(wildcard games/adventure/scout/native/*.[ch] games/levels/native/*.[ch])

# Prints what Kibitz and the extras named in $(1) require, one package a line.
requirements = $(BIN)/python -c 'import sys, tomllib; \
	project = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
	extras = [project["optional-dependencies"].get(name) or sys.exit(f"No such extra: {name}") \
		for name in "$(1)".replace(",", " ").split()]; \
	print(*sum(extras, project["dependencies"]), sep="\n")' > $(VENV)/requirements.txt

.PHONY: play install test test-extras check bench docs constraints

# Nothing of make's own reaches standard output, so that ARGS="--json" stays JSON.
play: $(VENV)/.play
	@$(BIN)/kibitz $(if $(ARGS),play $(ARGS))

# Jericho requires spaCy, which is 130 MB and which Kibitz never loads. pip cannot leave one
# package out, so Jericho and Kibitz go in last, without what they require.
install: $(VENV)/.made
	@$(call requirements,$(EXTRAS))
	@grep -v ^jericho $(VENV)/requirements.txt > $(VENV)/others.txt
	@$(INSTALL) --no-compile --no-warn-conflicts -r $(VENV)/others.txt >&2
	@$(INSTALL) --no-compile --no-deps -r $(VENV)/requirements.txt -e . >&2

# A real model needs the cores to itself.
test: $(VENV)/.dev
ifdef ARGS
	$(BIN)/python -m pytest $(ARGS)
else
	$(BIN)/python -m pytest -n auto --maxprocesses 8 --dist worksteal -m "not real_ollama and not extras"
	$(BIN)/python -m pytest -m real_ollama
endif

test-extras: $(VENV)/.dev
	$(INSTALL) -e '.[train,cluster]'
	$(BIN)/python -m pytest -m extras

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=.dev $(BIN)/lint-imports

# NAME is a file in tests/benchmarks. See docs/performance.md.
bench: $(VENV)/.dev
	$(BIN)/python -m tests.benchmarks.$(or $(NAME),overhead) $(ARGS)

docs: $(VENV)/.dev
	$(BIN)/python -m tests.reference

constraints: $(VENV)/.dev
	$(BIN)/python -m pip freeze --all --exclude pip --exclude-editable | sed 's/+.*//' > constraints.txt

$(VENV)/.made:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Kibitz needs Python 3.11 or later. Name one: make play PYTHON=python3.12")'
	@$(PYTHON) -m venv $(VENV) >&2
	@touch $@

$(VENV)/.play: $(SOURCES) $(VENV)/.made
	@echo "Installing Kibitz into $(VENV). This takes a minute or two, once." >&2
	@$(MAKE) --no-print-directory install >&2
	@touch $@

$(VENV)/.dev: $(SOURCES) $(VENV)/.made
	@echo "Installing Kibitz and its test tools into $(VENV)." >&2
	@$(INSTALL) -e '.[dev]' >&2
	@touch $@ $(VENV)/.play
