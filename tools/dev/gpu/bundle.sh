#!/usr/bin/env bash
# Packs what editgauge builds with into one archive, for a GPU host without a network. That host supplies g++, CMake,
# CUDA, PyTorch with transformers, Boost's headers, yaml-cpp, fmt and libcurl.
# usage: bundle.sh ARCHIVE.tar.xz
set -euo pipefail

packages=(libopencv nlohmann_json cli11 icu lcms2 libjpeg-turbo libsentencepiece libsqlite sqlitecpp openssl pugixml xxhash zlib doctest rapidcheck cpp-httplib)
linked=(opencv_core opencv_features2d opencv_imgproc opencv_imgcodecs icuuc lcms2 turbojpeg sentencepiece SQLiteCpp sqlite3 crypto pugixml z stdc++)
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
source=$scratch/environment
bundle=$scratch/bundle

# With the pins of environment.yml, and a small BLAS, which OpenCV links and editgauge never calls.
{
  echo 'channels: [conda-forge, nodefaults]'
  echo 'dependencies:'
  grep -E "^  - ($(IFS='|' && echo "${packages[*]}"))=" environment.yml
  echo '  - libblas=*=*netlib'
} > "$source.yml"
"$(dirname "$0")/../environment.sh" "$source.yml" "$source"

mkdir -p "$bundle/lib/cmake/opencv4"
for package in "${packages[@]}"; do
  grep -ohP '"\K(include/|(lib|share)/cmake/(?!opencv)|share/rapidcheck/|lib/librapidcheck)[^"]*' \
    "$source/conda-meta/$package"-[0-9]*.json || true
done | sort --unique | (cd "$source" && xargs cp --parents --target-directory "$bundle")

for name in "${linked[@]}"; do
  file=$(find "$source/lib" -maxdepth 1 -name "lib$name.so*" -type f)
  cp --no-dereference "$source/lib/lib$name".so* "$bundle/lib"
  [ -e "$bundle/lib/lib$name.so" ] || ln -s "${file##*/}" "$bundle/lib/lib$name.so"
done
LD_LIBRARY_PATH=$source/lib ldd "$bundle"/lib/*.so | grep -oP "=> \K$source/\S+" | sort --unique |
  while read -r needed; do [ -e "$bundle/lib/${needed##*/}" ] || cp "$needed" "$bundle/lib"; done
find "$bundle/lib" -name '*.so*' -type f -exec strip --strip-unneeded {} +

# These packages' own CMake files insist on parts that are left out.
rm -rf "$bundle"/lib/cmake/{OpenSSL,libjpeg-turbo}
cp "$source/lib/cmake/opencv4/OpenCVConfig-version.cmake" "$bundle/lib/cmake/opencv4"
cat > "$bundle/lib/cmake/opencv4/OpenCVConfig.cmake" << 'END'
foreach(module IN LISTS OpenCV_FIND_COMPONENTS)
  add_library(opencv_${module} SHARED IMPORTED)
  set_property(TARGET opencv_${module} PROPERTY IMPORTED_LOCATION ${CMAKE_CURRENT_LIST_DIR}/../../libopencv_${module}.so)
  target_include_directories(opencv_${module} INTERFACE ${CMAKE_CURRENT_LIST_DIR}/../../../include/opencv4)
endforeach()
END

mkdir -p "$(dirname "$1")"
tar --create --directory "$bundle" . | xz --threads=0 > "$1"
du --human-readable "$1"
