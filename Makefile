# The front door. CMake does the building; `demo`, `test` and `bench` install what they need.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local
# Debian's own interpreter, which python3-venv belongs to.
PYTHON ?= /usr/bin/python3

BUILD_PACKAGES = gcc libc6-dev cmake libjansson-dev libqhull-dev coinor-libclp-dev
MPI_PACKAGES = mpich libmpich-dev
TEST_PACKAGES = $(BUILD_PACKAGES) clang-format clang-tidy g++ libcmocka-dev pkgconf python3-dev \
    python3-venv $(MPI_PACKAGES)
BENCH_PACKAGES = $(BUILD_PACKAGES) python3 python3-venv time

C_FOLDERS = include src cli python bench examples tests
C_SOURCES = $(sort $(shell find $(C_FOLDERS) -name '*.c'))
C_HEADERS = $(sort $(shell find $(C_FOLDERS) -name '*.h'))
CXX_SOURCES = $(wildcard bench/*/*.cpp tests/*/*.cpp src/nn/cuda/*)
TOOLS = .venv/bin
PYTHON_HEADERS = $(shell $(TOOLS)/python -c "import numpy, sysconfig; \
    print('-isystem', sysconfig.get_path('include'), '-isystem', numpy.get_include())")
MPI_HEADERS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I mpich))

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: bench-mpi-tools
.PHONY: build demo install test lint lint-style lint-c test-c test-python format bench \
    bench-assignment-tools bench-matching-tools bench-policy-tools bench-python-tools python \
    wheel gpu gpu-test gpu-kit tools clean

build: build/Makefile
	cmake --build build --parallel $(JOBS) --target wayfare

build/Makefile:
	cmake -S . -B build -G "Unix Makefiles"

demo:
	@scripts/install-packages $(BUILD_PACKAGES)
	@$(MAKE) build
	build/wayfare solve examples/stops.csv -o build/stops.svg
	@echo "The picture is build/stops.svg"

install: build/Makefile
	cmake --build build --parallel $(JOBS)
	cmake --install build --prefix "$(PREFIX)"

# Builds the extension in place; PYTHONPATH=python then imports the package.
python: tools
	cmake -S . -B build -G "Unix Makefiles" -DWAYFARE_PYTHON=ON \
	    -DPython_EXECUTABLE="$(CURDIR)/$(TOOLS)/python"
	cmake --build build --parallel $(JOBS) --target wayfare_python

wheel: tools
	$(TOOLS)/python scripts/build_wheel.py dist

# clang-tidy runs in the time that the tests leave idle.
test: lint-style
	@printf '%s\n' 'nice -n 19 $(MAKE) lint-c' '$(MAKE) test-c test-python' | \
	    xargs -P 2 -I {} sh -c {}

lint: lint-style lint-c

lint-style: tools
	@clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS) $(CXX_SOURCES)
	$(TOOLS)/ruff format --check
	$(TOOLS)/ruff check
	$(TOOLS)/mypy
	$(TOOLS)/python scripts/check_layers.py src

lint-c: tools
	@printf '%s\n' $(C_SOURCES) | xargs -P $(JOBS) -I {} \
	    clang-tidy --quiet {} -- -std=c11 -D_GNU_SOURCE -Iinclude -Isrc -fno-caret-diagnostics \
	    $(PYTHON_HEADERS) $(MPI_HEADERS)

test-c: tools
	cmake -S . -B build/sanitized -DWAYFARE_TESTS=ON -DWAYFARE_SANITIZE=ON -DWAYFARE_MPI=OFF \
	    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS="-O1 -Werror" \
	    -DWAYFARE_CUDA=$(if $(shell command -v nvcc),ON,OFF)
	cmake --build build/sanitized --parallel $(JOBS)
	cd build/sanitized && ctest --parallel $(JOBS) --output-on-failure --no-tests=error

test-python: python build
	$(TOOLS)/pytest

format: tools
	@clang-format -i $(C_SOURCES) $(C_HEADERS) $(CXX_SOURCES)
	$(TOOLS)/ruff check --select I --fix
	$(TOOLS)/ruff format

bench:
	$(if $(DATA),,$(error Name the data folder: make bench DATA=folder [SUITE=name] [OPTIONS=...]))
	@scripts/install-packages $(BENCH_PACKAGES)
	$(if $(filter mpi,$(or $(SUITE),mpi)),@$(MAKE) bench-mpi-tools)
	@$(MAKE) build
	$(if $(filter assignment%,$(or $(SUITE),assignments)),@$(MAKE) bench-assignment-tools)
	$(if $(filter matching guarantees,$(or $(SUITE),matching)),@$(MAKE) bench-matching-tools)
	$(if $(filter eval guarantees pointer-tours pointers,$(or $(SUITE),eval)),@$(MAKE) build/bench-venv/installed)
	$(if $(filter python,$(or $(SUITE),python)),@$(MAKE) bench-python-tools)
	$(if $(filter policy-speed pointer-speed,$(or $(SUITE),policy-speed)),@$(MAKE) bench-policy-tools)
	$(PYTHON) -m bench --data "$(DATA)" $(OPTIONS) $(SUITE)

bench-assignment-tools: build/Makefile build/assignment-loop.so build/bench-venv/installed
	cmake --build build --parallel $(JOBS) --target wayfare_shared
	cmake -S . -B build/avx2 -DWAYFARE_WIDEST=avx2
	cmake --build build/avx2 --parallel $(JOBS) --target wayfare_shared

build/assignment-loop.so: bench/assignment/loop.c include/wayfare.h | build/Makefile
	$(CC) -std=c11 -O2 -Wall -Wextra -shared -fPIC -Iinclude -o $@ $<

# Where the driver cannot be compiled, the suite says that LEMON is missing.
bench-matching-tools: build/Makefile
	@scripts/install-packages g++ liblemon-dev
	cmake --build build --parallel $(JOBS) --target wayfare_shared
	-@$(MAKE) build/lemon-matching.so

build/lemon-matching.so: bench/matching/lemon.cpp include/wayfare.h | build/Makefile
	$(CXX) -std=c++17 -O3 -DNDEBUG -shared -fPIC -Iinclude -o $@ $<

POLICY_DRIVER = $(CC) -std=c11 -O2 -Wall -Wextra -shared -fPIC -Iinclude -Isrc \
    -o $(1)/policy-driver.so bench/policy/driver.c $(1)/libwayfare.a -ljansson -lqhull_r -lm

# TORCH_PYTHON may name an interpreter that already has bench/policy/requirements.txt.
bench-policy-tools: build/Makefile $(if $(TORCH_PYTHON),,build/torch-venv/installed)
	cmake -S . -B build/avx2 -DWAYFARE_WIDEST=avx2
	for folder in build build/avx2; do \
	    cmake --build $$folder --parallel $(JOBS) --target wayfare_static && \
	    $(call POLICY_DRIVER,$$folder) || exit; \
	done

# CMake looks for MPI only when it runs.
bench-mpi-tools:
	@command -v mpicc >/dev/null || scripts/install-packages $(MPI_PACKAGES)
	cmake -S . -B build -G "Unix Makefiles"

# These install nothing, so that they run without a network. docs/gpu.md says what they need.
GPU_KIT = $(CURDIR)/build/gpu-kit
GPU_ARCHITECTURE ?= native
gpu gpu-test: export LD_LIBRARY_PATH := $(CURDIR)/build/gpu:$(GPU_KIT)/lib$(LD_LIBRARY_PATH:%=:%)
gpu: export TORCH_PYTHON := $(or $(TORCH_PYTHON),python3)

gpu: gpu-test
	$(call POLICY_DRIVER,build/gpu) -I$(GPU_KIT)/include -L$(GPU_KIT)/lib
	$(TORCH_PYTHON) -m bench --data . $(OPTIONS) policy-gpu

gpu-test:
	cmake -S . -B build/gpu -DWAYFARE_CUDA=ON -DWAYFARE_CUDA_ARCHITECTURE=$(GPU_ARCHITECTURE) \
	    -DWAYFARE_TESTS=ON -DCMAKE_PREFIX_PATH=$(GPU_KIT)
	cmake --build build/gpu --parallel $(JOBS) --target wayfare_cuda test_cuda wayfare
	build/gpu/test_cuda --required

# The headers and libraries that a machine without their packages needs for `make gpu`.
gpu-kit:
	@scripts/install-packages $(BUILD_PACKAGES) libcmocka-dev
	mkdir -p $(GPU_KIT)/include/coin $(GPU_KIT)/lib
	cp /usr/include/jansson*.h /usr/include/cmocka.h $(GPU_KIT)/include
	cp -r /usr/include/libqhull_r $(GPU_KIT)/include
	cp /usr/include/coin/Clp_C_Interface.h /usr/include/coin/Coin_C_defines.h $(GPU_KIT)/include/coin
	for name in jansson.a jansson.so jansson.so.4 cmocka.so cmocka.so.0 Clp.so \
	    qhullstatic_r.a qhull_r.so qhull_r.so.8.0; do \
	    cp $$($(CC) -print-file-name=lib$$name) $(GPU_KIT)/lib || exit; \
	done

# The package as a user gets it.
bench-python-tools: build/bench-venv/installed
	@scripts/install-packages python3-dev
	build/bench-venv/bin/pip install --quiet --force-reinstall --no-deps .

build/bench-venv/installed: bench/requirements.txt
build/torch-venv/installed: bench/policy/requirements.txt
build/bench-venv/installed build/torch-venv/installed:
	@echo "Installing into $(@D):" $$(cat $<)
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@

tools:
	@scripts/install-packages $(TEST_PACKAGES)
	@$(MAKE) --silent .venv/installed

.venv/installed: requirements-dev.txt
	@echo "Installing into .venv:" $$(cat $<)
	$(PYTHON) -m venv .venv
	$(TOOLS)/pip install --quiet --requirement $<
	touch $@

clean:
	rm -rf build
