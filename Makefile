# A thin front for the CMake presets. Every target first installs the dependencies, outside the checkout.

CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/editgauge
JOBS ?= $(shell nproc)
PREFIX ?= $(HOME)/.local
GPUS := $(shell nvidia-smi --list-gpus 2> /dev/null | grep -c '^GPU')
DEVICE ?= $(if $(filter 0,$(GPUS)),cpu,cuda)
ifeq ($(filter cpu cuda,$(DEVICE)),)
$(error DEVICE cannot be '$(DEVICE)'. Choices: cpu, cuda)
endif

# An environment is named after what it pins, so a change of pins makes a new one and older checkouts keep theirs.
digest = $(shell grep -v '^ *[#]' $(1) | sha256sum | cut -c1-12)
cpu_ENVIRONMENT := $(CACHE)/env-$(call digest,environment.yml)
cuda_ENVIRONMENT := $(cpu_ENVIRONMENT)-cuda
ENVIRONMENT := $($(DEVICE)_ENVIRONMENT)
PEERS := $(CACHE)/peers-$(call digest,tools/dev/bench/requirements.txt)
REFERENCE := $(CACHE)/reference-$(call digest,tools/dev/reference/environment.yml)
PACKAGING := $(CACHE)/packaging-$(call digest,tools/package/environment.yml)
VERSION := $(shell awk '/^project.editgauge VERSION/ { print $$3 }' CMakeLists.txt)

HOST_PATH := $(PATH)
export CONDA_PREFIX := $(ENVIRONMENT)
export PATH := $(ENVIRONMENT)/bin:$(PATH)
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_SLOPPINESS := pch_defines,time_macros,include_file_mtime,include_file_ctime
# Compiler flags from an activated environment would point at that environment's libraries.
unexport CFLAGS CPPFLAGS CXXFLAGS LDFLAGS CMAKE_PREFIX_PATH
BIN := $(ENVIRONMENT)/bin
REFERENCE_PYTHON := PYTHONPATH=tools/dev $(REFERENCE)/bin/python

.NOTPARALLEL:
.PHONY: build demo test install package packages docs lint format parity bench cuda-check gpu-bundle gpu-verify
.PHONY: wheel check-wheels cluster meaning scale grounding agreement judge-server judging objects simulate sanitize fuzz verify test-data check-model print-env

build: build/build.ninja
	$(BIN)/cmake --build --preset default --parallel $(JOBS) --target editgauge editgauge_python

demo: build/build.ninja
	$(BIN)/cmake --build --preset default --parallel $(JOBS) --target editgauge \
	  follows_pipe keeps_pipe pixel_pipe sam_pipe ssim_pipe drift_pipe align_preparer ground_preparer \
	  sam2_backend owlvit_backend siglip_backend
	build/bin/editgauge run auto --pairs configs/demo/no_boxes.jsonl --out build/demo
	build/bin/editgauge report build/demo --out build/demo/report.html

test: build/build.ninja
	$(BIN)/cmake --build --preset default --parallel $(JOBS)
	$(BIN)/ctest --preset default

# Not every shell expands a ~ after PREFIX=.
install: build
	$(BIN)/cmake --install build --prefix "$$(realpath -m "$$(echo "$(PREFIX)" | sed "s|^~/|$$HOME/|")")"

package: $(PACKAGING)/.complete
	PATH="$(PACKAGING)/bin:$$PATH" EDITGAUGE_VERSION=$(VERSION) CPU_COUNT=$(JOBS) \
	  rattler-build build --recipe tools/package/recipe.yaml --channel conda-forge --output-dir build/package

wheel: export EDITGAUGE_BUILD_CACHE = $(CACHE)
wheel: export CMAKE_BUILD_PARALLEL_LEVEL = $(JOBS)
wheel:
	rm -rf build/wheel && tools/package/wheels/build.sh --out build/wheel $(if $(TORCH),--torch $(TORCH))

# The wheels are checked in Pythons that are not conda's.
PYTHONS ?= python3.11 python3.13

check-wheels: export PATH := $(HOST_PATH)
check-wheels: wheel
	$(firstword $(PYTHONS)) tools/package/wheels/check.py build/wheel --pythons $(PYTHONS) $(if $(STEPS),--steps $(STEPS))

ROUTES ?= conda git fetch

packages: $(ENVIRONMENT)/.complete $(if $(filter conda,$(ROUTES)),package)
	MAMBA_ROOT_PREFIX=$(CACHE)/mamba tools/package/check.sh build $(ROUTES)

docs: build
	build/bin/editgauge pipes --markdown > docs/reference/pipes.md
	build/bin/editgauge schema --markdown > docs/reference/config-keys.md
	build/bin/editgauge schema > configs/schema.json

SOURCES = $(shell find core plugins tests tools -name '*.cpp' -o -name '*.hpp')

lint: $(ENVIRONMENT)/.complete
	@echo clang-format && $(BIN)/clang-format --dry-run --Werror $(SOURCES)
	$(BIN)/ruff check && $(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/cmake --preset lint --fresh --log-level=ERROR > /dev/null
	$(BIN)/cmake --build build/lint --target editgauge_generated > /dev/null
	$(BIN)/python tools/dev/tidy.py build/lint --cache $(CACHE)/tidy --jobs $(JOBS)

format: $(ENVIRONMENT)/.complete
	@$(BIN)/clang-format -i $(SOURCES)
	$(BIN)/ruff check --select I --fix && $(BIN)/ruff format

parity: export EDITGAUGE_TEST_DATA ?= $(wildcard ../shared)
parity: build
	$(BIN)/python tools/dev/parity.py build/bin/editgauge $(if $(SIZES),--sizes $(SIZES))
	$(BIN)/python tools/dev/grading_parity.py build/bin/editgauge

# What torch.compile builds with our compiler needs our libstdc++.
bench: export EDITGAUGE_TEST_DATA ?= $(wildcard ../shared)
bench: build $(PEERS)/.complete
	$(BIN)/cmake --build --preset default --target model_timer scripted_pipe
	PYTHONPATH=build/python $(BIN)/python tools/dev/bench/python_call.py build/tests/fixtures/scripted_pipe
	$(BIN)/python tools/dev/bench/judge_calls.py build/bin/editgauge
	LD_PRELOAD=$(ENVIRONMENT)/lib/libstdc++.so.6 PYTHONPATH=tools/dev:tools/dev/reference \
	  $(PEERS)/bin/python tools/dev/bench/bench.py build --device $(DEVICE) \
	  $(if $(FULL),--full) $(if $(SIZES),--sizes $(SIZES)) $(OPTIONS)

cuda-check: $(cuda_ENVIRONMENT)/.complete
	CONDA_PREFIX=$(cuda_ENVIRONMENT) PATH="$(cuda_ENVIRONMENT)/bin:$$PATH" tools/dev/gpu/check.sh $(JOBS)

BUNDLE ?= build/gpu-bundle.tar.xz

gpu-bundle: $(ENVIRONMENT)/.complete
	MAMBA_ROOT_PREFIX=$(CACHE)/mamba tools/dev/gpu/bundle.sh $(BUNDLE)

# With a bundle it installs nothing, and takes the host's compiler and PyTorch.
ifeq ($(wildcard $(BUNDLE)),)
gpu-verify: build/build.ninja $(PEERS)/.complete
	tools/dev/gpu/verify.sh $(DEVICE) build $(PEERS)/bin/python $(JOBS)
else
gpu-verify: export PATH := $(HOST_PATH)
gpu-verify:
	tools/dev/gpu/configure_offline.sh $(BUNDLE) build/offline
	tools/dev/gpu/verify.sh $(DEVICE) build/offline python3 $(JOBS)
endif

meaning: export EDITGAUGE_TEST_DATA ?= $(wildcard ../shared)
meaning: build $(REFERENCE)/.complete
	$(REFERENCE_PYTHON) tools/dev/meaning/meaning.py build/bin/editgauge

SANITIZERS ?= address thread

# ThreadSanitizer cannot see OpenMP's barriers, so OpenCV gets no workers here, as it gets none in the program.
sanitize: export OMP_NUM_THREADS = 1
sanitize: export TSAN_OPTIONS = suppressions=$(CURDIR)/tests/thread_sanitizer.supp
sanitize: $(ENVIRONMENT)/.complete
	for preset in $(SANITIZERS); do \
	  $(BIN)/cmake --preset $$preset --fresh --log-level=ERROR && $(BIN)/cmake --build build/$$preset --parallel $(JOBS) && \
	  $(BIN)/ctest --test-dir build/$$preset --output-on-failure --parallel $(JOBS) --timeout 900 || exit; \
	done

FUZZ_SECONDS ?= 600

fuzz: $(ENVIRONMENT)/.complete
	$(BIN)/cmake --preset fuzz --fresh --log-level=ERROR
	$(BIN)/cmake --build build/fuzz --parallel $(JOBS) --target fuzz_checkpoint fuzz_config fuzz_pairs
	tools/dev/fuzz.sh build/fuzz $(FUZZ_SECONDS)

scale: build
	$(BIN)/cmake --build --preset default --target scripted_pipe blobs
	$(BIN)/python tools/dev/scale.py build/bin/editgauge build/tests/fixtures/scripted_pipe
	$(BIN)/python tools/dev/scale_parquet.py build/bin/editgauge
	$(BIN)/python tools/dev/scale_objects.py build/bin/editgauge build/tests/fixtures/blobs

grounding: export EDITGAUGE_TEST_DATA ?= $(wildcard ../shared)
grounding: build
	$(BIN)/cmake --build --preset default --parallel $(JOBS) --target editgauge_tests
	build/tests/editgauge_tests --no-skip --test-case='the real SigLIP*'
	$(BIN)/python tools/dev/grounding.py build/bin/editgauge

agreement: export EDITGAUGE_TEST_DATA ?= $(wildcard ../shared)
agreement: build $(REFERENCE)/.complete
	$(REFERENCE_PYTHON) tools/dev/agreement/$(if $(FIT),fit,hold_out).py build/bin/editgauge build/agreement

JUDGE ?= HuggingFaceTB/SmolVLM-256M-Instruct
PORT ?= 8000

judge-server: $(REFERENCE)/.complete
	$(REFERENCE)/bin/transformers serve $(JUDGE) --host 127.0.0.1 --port $(PORT) --dtype float32

judging: build $(REFERENCE)/.complete
	$(BIN)/python tools/dev/judging.py build/bin/editgauge $(REFERENCE)/bin/transformers $(JUDGE)

objects: export EDITGAUGE_TEST_DATA ?= $(wildcard ../shared)
objects: build $(REFERENCE)/.complete
	$(BIN)/python tools/dev/count_coins.py build/bin/editgauge
	$(REFERENCE_PYTHON) tools/dev/reference/check_nuclei.py build/bin/editgauge

cluster: export EDITGAUGE_TEST_DATA ?= $(wildcard ../shared)
cluster: build
	$(BIN)/cmake --build --preset default --target scripted_pipe
	EDITGAUGE_TEST_DATA="$$(realpath "$$EDITGAUGE_TEST_DATA")" EDITGAUGE_CLUSTER_MODEL=facebook/sam2.1-hiera-tiny \
	  PYTHONPATH=$(CURDIR)/build/python $(BIN)/python -m pytest tests/python/test_cluster.py

simulate: build/build.ninja
	$(BIN)/cmake --build --preset default --parallel $(JOBS) --target simulate_gate
	build/tests/simulate_gate

# The targets of quality come last, so that one which is missed does not stop the other checks.
verify: export EDITGAUGE_TEST_DATA ?= $(wildcard ../shared)
verify: parity scale judging objects cluster simulate sanitize fuzz packages check-wheels cuda-check $(REFERENCE)/.complete
	$(REFERENCE_PYTHON) tools/dev/reference/check_schema.py
	$(REFERENCE_PYTHON) tools/dev/reference/check_meta_checkpoint.py build/bin/editgauge
	$(REFERENCE_PYTHON) tools/dev/reference/check_suite_models.py build/bin/editgauge
	$(REFERENCE_PYTHON) tools/dev/reference/check_sam1.py build/bin/editgauge
	$(REFERENCE_PYTHON) tools/dev/reference/check_grading.py build/bin/editgauge
	$(MAKE) --keep-going grounding agreement

test-data: $(REFERENCE)/.complete
	for name in values checkpoints miniature sam1_miniature demo_expected suite_values grading display text_models rankings agreement tables networks; do \
	  $(REFERENCE_PYTHON) tools/dev/reference/make_$$name.py || exit; \
	done

check-model: build $(REFERENCE)/.complete
	$(REFERENCE_PYTHON) tools/dev/reference/check_model.py build/bin/editgauge "$(MODEL)"

print-env: $(ENVIRONMENT)/.complete
	@echo $(ENVIRONMENT)

$(cpu_ENVIRONMENT)/.complete:
	@tools/dev/environment.sh environment.yml $(cpu_ENVIRONMENT)

# The same but for LibTorch. The driver decides on CUDA's release; where there is none, the solver is told one.
# It must solve wherever there is a GPU, so it has no PyTorch, and takes Ray from pip, free of LibTorch's Abseil.
$(cuda_ENVIRONMENT)/.complete:
	@mkdir -p $(CACHE)
	@sed '/- pytorch=/d; s/=cpu_mkl\*/=cuda*/; s/ray-core=\(.*\)/pip: ["ray==\1"]/' environment.yml > $(cuda_ENVIRONMENT).yml
	@$(if $(filter 0,$(GPUS)),CONDA_OVERRIDE_CUDA=$${CONDA_OVERRIDE_CUDA:-13.0}) \
	  tools/dev/environment.sh $(cuda_ENVIRONMENT).yml $(cuda_ENVIRONMENT)

$(PEERS)/.complete: | $(ENVIRONMENT)/.complete
	$(BIN)/python -m venv --clear $(PEERS)
	$(PEERS)/bin/pip install --quiet --requirement tools/dev/bench/requirements.txt
	@touch $@

$(REFERENCE)/.complete:
	@tools/dev/environment.sh tools/dev/reference/environment.yml $(REFERENCE)

$(PACKAGING)/.complete:
	@tools/dev/environment.sh tools/package/environment.yml $(PACKAGING)

# CMake remembers where it found things, so another environment needs a fresh configuration.
build/build.ninja: $(ENVIRONMENT)/.complete build/.$(notdir $(ENVIRONMENT)) CMakePresets.json
	$(BIN)/cmake --preset default --fresh --log-level=ERROR -DEDITGAUGE_REQUIRE_CUDA=$(if $(filter cuda,$(DEVICE)),ON,OFF)
	@touch $@

build/.$(notdir $(ENVIRONMENT)):
	@mkdir -p build && rm -f build/.env-* && touch $@
