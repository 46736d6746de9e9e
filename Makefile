PYTHON ?= python3
VENV := .venv
# The kernels that Jupyter starts have to find this environment's Python first.
RUN := PATH="$(CURDIR)/$(VENV)/bin:$$PATH"

.PHONY: lab test lint notebooks exercises site study bench

lab: $(VENV)/.course
	$(RUN) jupyter lab notebooks

test: $(VENV)/.tools
	$(RUN) pytest --nbval --nbval-current-env

lint: $(VENV)/.tools
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

notebooks: $(VENV)/.tools
	$(RUN) python tools/run_notebooks.py
	$(RUN) python tools/derive_exercises.py

exercises: $(VENV)/.course
	$(RUN) python tools/derive_exercises.py

site: $(VENV)/.tools
	$(RUN) python tools/build_site.py

study: $(VENV)/.course
	$(RUN) python benchmarks/study.py

bench: $(VENV)/.tools
	$(RUN) python -m benchmarks.speed

$(VENV)/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "btsvm needs Python 3.11 or later. Name one, as in: make lab PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.course: requirements.txt pyproject.toml | $(VENV)/bin/pip
	$(RUN) pip install -r requirements.txt
	touch $@

$(VENV)/.tools: requirements-dev.txt requirements.txt pyproject.toml | $(VENV)/bin/pip
	$(RUN) pip install -r requirements-dev.txt
	touch $@ $(VENV)/.course
