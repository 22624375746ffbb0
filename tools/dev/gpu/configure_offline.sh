#!/usr/bin/env bash
# Configures a build from the libraries of bundle.sh, and the host's compiler, CMake, CUDA and PyTorch.
# usage: configure_offline.sh BUNDLE.tar.xz BUILD
set -euo pipefail

libraries=$(realpath -m "$2/bundle")
if [ ! "$libraries/.unpacked" -nt "$1" ]; then
  rm -rf "$libraries"
  mkdir -p "$libraries"
  tar --extract --file "$1" --directory "$libraries"
  touch "$libraries/.unpacked"
fi

torch=$(python3 -c 'import torch.utils; print(torch.utils.cmake_prefix_path)')
# A run path of the old kind also serves the libraries' own needs, among them the bundle's newer libstdc++.
flags="-L$libraries/lib -Wl,--disable-new-dtags,-rpath,$libraries/lib"
env -u CONDA_PREFIX cmake -S . -B "$2" --log-level=ERROR -DCMAKE_PREFIX_PATH="$libraries;$torch" \
  -DEDITGAUGE_REQUIRE_CUDA=ON -DCMAKE_{EXE,SHARED,MODULE}_LINKER_FLAGS="$flags"
