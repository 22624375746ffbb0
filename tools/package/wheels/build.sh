#!/usr/bin/env bash
# Installs a compiler and the libraries, and runs build.py there with the same arguments.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
root=$(realpath "$here/../../..")
cache=${EDITGAUGE_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/editgauge}

# usage: environment_of NAME < ENVIRONMENT.yml
environment_of() {
  local text prefix
  text=$(cat)
  prefix=$cache/$1-$(sha256sum <<< "$text" | cut -c1-12)
  mkdir -p "$cache" && echo "$text" > "$prefix.yml"
  "$root/tools/dev/environment.sh" "$prefix.yml" "$prefix" >&2 && echo "$prefix"
}

# The libraries and the compiler have the pins of environment.yml. LibTorch comes from PyTorch's own wheels.
tools=$({
  sed -n '/^channels/,/# CUDA/p; /# Build/,/# Lint/p' "$root/environment.yml" | grep -v -e libtorch= -e '#.*CUDA'
  # OpenCV links a BLAS, so this is the smallest.
  printf '  - %s\n' 'libblas=*=*netlib' sysroot_linux-64=2.34 'python=3.12.*' 'nanobind=2.*' patchelf pip wheel
} | environment_of wheels)
oldest=$(echo '{channels: [conda-forge, nodefaults], dependencies: [python=3.11.*]}' | environment_of python)

unset CFLAGS CPPFLAGS CXXFLAGS LDFLAGS CMAKE_PREFIX_PATH PYTHONPATH LD_LIBRARY_PATH
export PATH=$tools/bin:$PATH CCACHE_BASEDIR=$root CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
exec python -B -s "$here/build.py" --cache "$cache" --oldest-python "$oldest/bin/python" "$@"
