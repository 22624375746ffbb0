#!/usr/bin/env bash
# Installs editgauge in the ways that outsiders do, removes what each was built from, and scores the demo with SAM.
# The last commit is what the git routes get. It needs the pinned environment on the PATH and in CONDA_PREFIX.
# usage: check.sh BUILD_FOLDER ROUTE...      routes: conda, git, fetch
set -euo pipefail
build=$(realpath -m "$1")
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

install_conda() {
  echo "{channels: ['file://$build/package', conda-forge, nodefaults], dependencies: [editgauge]}" > "$work/environment.yml"
  "$root/tools/dev/environment.sh" "$work/environment.yml" "$1"
}

install_git() {
  git clone --quiet "file://$root" "$work/source"
  make -C "$work/source" install PREFIX="$1"
}

install_fetch() {
  mkdir "$work/source"
  cat > "$work/source/CMakeLists.txt" <<CMAKE
cmake_minimum_required(VERSION 3.25)
project(outsider LANGUAGES CXX)
include(FetchContent)
FetchContent_Declare(editgauge GIT_REPOSITORY file://$root GIT_TAG $(git -C "$root" rev-parse HEAD))
FetchContent_MakeAvailable(editgauge)
enable_testing()
editgauge_add_plugin(example SOURCES \${editgauge_SOURCE_DIR}/plugins/example/pipe.cpp
                             TEST \${editgauge_SOURCE_DIR}/plugins/example/test.cpp)
CMAKE
  CXX=g++ cmake -G Ninja -S "$work/source" -B "$work/source/build" -DCMAKE_PREFIX_PATH="$CONDA_PREFIX"
  cmake --build "$work/source/build" --parallel "$(nproc)"
  ctest --test-dir "$work/source/build" --no-tests=error
  cmake --install "$work/source/build" --prefix "$1"
}

for route in "${@:2}"; do
  "install_$route" "$work/$route"
  rm -rf "$work/source"
  paths=$(find "$work/$route" -type f -path '*editgauge*' \( -name '*.so' -o -name editgauge \) -exec readelf -d {} +)
  if ! grep -q libeditgauge <<< "$paths" || grep -F -e "$root" -e "$work/source" <<< "$paths"; then
    echo "$route: the installation looks for libraries where it was built" >&2
    exit 1
  fi
  echo "Installed by $route:"
  (cd "$work" && python "$root/tools/dev/parity.py" "$work/$route/bin/editgauge" --demo)
  if [ -x "$work/$route/bin/python" ]; then
    (cd "$root/configs/demo" && env -u PYTHONPATH "$work/$route/bin/python" "$root/tools/package/check_module.py")
  fi
done
