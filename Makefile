# Each target sets up what it needs: system packages, .venv and the build.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PYTHON ?= python3
CPP_FILES = $(shell find src tests bench -name '*.cpp' -o -name '*.h')

.PHONY: build demo test lint format sanitize bench packages lint-tools

build: .venv/test.installed | packages
	cmake --preset release $(CMAKE_FLAGS)
	cmake --build --preset release -j $(JOBS) $(if $(TARGET),--target $(TARGET))

demo: TARGET = assay
demo: build
	build/release/assay demo

test: build
	@scripts/install-packages test
	ctest --test-dir build/release --output-on-failure -j $(JOBS)
	.venv/bin/pytest

lint: lint-tools build/sanitize/build.ninja
	clang-format-19 --dry-run --Werror $(CPP_FILES)
	.venv/bin/ruff format --check
	.venv/bin/ruff check
	.venv/bin/mypy
	scripts/tidy -j $(JOBS)

format: lint-tools
	clang-format-19 -i $(CPP_FILES)
	.venv/bin/ruff format

sanitize: build/sanitize/build.ninja
	cmake --build --preset sanitize -j $(JOBS) --target core_tests
	ctest --test-dir build/sanitize --output-on-failure -j $(JOBS)

# The peers get an environment of their own, so that their pins cannot move the Arrow that we link.
bench: build build/peers/bench.installed
	build/peers/bin/python bench/run.py $(ONLY)

packages:
	@scripts/install-packages build

lint-tools: .venv/lint.installed
	@scripts/install-packages lint

.PHONY: build/sanitize/build.ninja
build/sanitize/build.ninja: .venv/test.installed
	cmake --preset sanitize

.PRECIOUS: %/bin/pip
%/bin/pip: | packages
	$(PYTHON) -m venv $*
	$*/bin/python -m pip install -q 'pip>=25.1'

.venv/%.installed: pyproject.toml | .venv/bin/pip
	.venv/bin/python -m pip install -q --group $*
	touch $@

build/peers/bench.installed: pyproject.toml | build/peers/bin/pip
	build/peers/bin/python -m pip install -q --group bench
	touch $@
