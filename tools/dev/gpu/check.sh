#!/usr/bin/env bash
# Compiles and links the back ends against LibTorch for CUDA, and runs their tests on the CPU. It needs no GPU.
# usage: check.sh JOBS, in the CUDA environment
set -euo pipefail

build=build/cuda
cmake --preset default -B $build --fresh --log-level=ERROR -DEDITGAUGE_REQUIRE_CUDA=ON
cmake --build $build --parallel "$1" --target sam1_backend sam2_backend backend_tests
EDITGAUGE_TEST_DEVICE=cpu $build/tests/backend_tests
