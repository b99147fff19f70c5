# The checks that follow `make test`. Each takes one core, so that make can keep every core busy.
# The longest come first.
PYTHON_BIN ?= /opt/precisio-python/bin
export PRECISIO := $(CURDIR)/build/precisio
export OPENBLAS_NUM_THREADS := 1

# A step that takes half an hour has hung.
SHELL := timeout
.SHELLFLAGS := --verbose --foreground --kill-after=10 1800 /bin/sh -c

tracked = $(wildcard $(shell git ls-files --cached --others --exclude-standard -- $(1)))
C_FILES := $(call tracked,'*.c' '*.cpp' '*.h' '*.inc')
# r/check and python/check lint their own folders, which need R's and Python's headers.
TIDY := $(addprefix tidy/,$(filter-out r/% python/%,$(filter %.c,$(C_FILES))))
# The analyzer's default of 225,000 nodes for each function would take a third of the whole run.
TIDY_FLAGS = -std=gnu11 -D_GNU_SOURCE -Iinclude -Isrc -I. -Itests \
    -DTEST_BUILD_DIR='""' -DTEST_SOURCE_DIR='""' -Xclang -analyzer-config -Xclang max-nodes=75000

ALONE = MAKEFLAGS=-s CMAKE_BUILD_PARALLEL_LEVEL=1
WITH_PYTHON = PATH="$(PYTHON_BIN):$$PATH"
CTEST = ctest --output-on-failure --no-tests=error

CHECKS = address r python thread report lintr docs portable avx2 installed mypy ruff format includes
.PHONY: all tidy $(CHECKS) $(TIDY)
all: $(CHECKS) tidy
tidy: $(TIDY)

# $(call sanitized,SANITIZERS,OPTIMIZATION,BUILD TARGET,CTEST ARGUMENTS)
define sanitized
	cmake -S . -B build-$@ --log-level=WARNING -DPRECISIO_TESTS=ON -DPRECISIO_SANITIZE=$(1) \
	    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=$(2) -DCMAKE_C_COMPILER_LAUNCHER=ccache
	$(ALONE) cmake --build build-$@ --target $(3) >/dev/null
	cd build-$@ && $(CTEST) $(4)
endef

# These long runs reach no line of the library that the other tests do not.
REPETITIVE = '^(analysis_consistency|sampler_(exact|background|joint_distribution))$$'

address:
	$(call sanitized,address$(comma)undefined,-O2,all,-E $(REPETITIVE))

thread:
	$(call sanitized,thread,-O1,threaded_tests,-L threaded)

comma = ,

# `make test` has run the widest vector path that this machine has. These folders hold vector code.
portable avx2:
	cd build && PRECISIO_SIMD=$@ $(CTEST) -R '^(base|observe|sampler|solver)_' -E kinds_of_data

r python:
	$(ALONE) $(WITH_PYTHON) $@/check

report:
	$(ALONE) report/check $(PRECISIO)

docs:
	.ci/check-docs docs/*.md

installed:
	$(ALONE) .ci/check-installed build

includes:
	@.ci/check-includes

format:
	@clang-format --dry-run --Werror $(C_FILES)

$(TIDY): tidy/%:
	@out=$$(clang-tidy --quiet $* -- $(TIDY_FLAGS) 2>&1) || { echo "$$out"; exit 1; }

ruff:
	$(WITH_PYTHON) ruff check $(call tracked,'*.py' '*.pyi')
	$(WITH_PYTHON) ruff format --check $(call tracked,'*.py' '*.pyi')

mypy:
	$(WITH_PYTHON) mypy --strict $(call tracked,'tests/*.py')

lintr:
	@Rscript .ci/lint.R $(filter-out r/%,$(call tracked,'*.R'))
