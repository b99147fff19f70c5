# Short cuts over CMake that first install whichever Debian packages are missing.
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

BUILD_PACKAGES = gcc libc6-dev cmake libopenblas-dev libgsl-dev libcsv-dev \
                 libpopt-dev libutf8proc-dev libarchive-dev libexpat1-dev libreadstat-dev zlib1g-dev
TEST_PACKAGES = libcmocka-dev libjansson-dev locales groff-base python3 r-base-core r-cran-igraph r-cran-posterior

PLATFORMS = blas aarch64 windows macos
PACKAGES = linux wheel conda r

.PHONY: dist $(PACKAGES:%=dist-%)
.PHONY: all demo test reference list-packages platforms $(PLATFORMS)

all:
	@.ci/install-debian $(BUILD_PACKAGES)
	cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_OPTIONS)
	MAKEFLAGS=-s cmake --build $(BUILD) --parallel $(JOBS)

demo: all
	$(BUILD)/precisio analyze examples/wine.csv --group cultivar -o out

test:
	@.ci/install-debian $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory all CMAKE_OPTIONS="-DPRECISIO_TESTS=ON $(CMAKE_OPTIONS)"
	cd $(BUILD) && ctest --output-on-failure --parallel $(JOBS)

# Run this after changing an option or its help.
reference: all
	cp $(BUILD)/options.md docs/options.md

# Everything that a release would offer, in dist/. docs/building.md describes each.
dist: $(PACKAGES:%=dist-%)
	JOBS=$(JOBS) web/build

$(PACKAGES:%=dist-%): dist-%:
	JOBS=$(JOBS) packaging/$*

# Slow, and so no part of .ci/run. docs/building.md says what each runs.
platforms: $(PLATFORMS)

$(PLATFORMS):
	@.ci/install-debian $(BUILD_PACKAGES) $(TEST_PACKAGES)
	JOBS=$(JOBS) .ci/platforms/$@

list-packages:
	@echo $(BUILD_PACKAGES) $(TEST_PACKAGES)
