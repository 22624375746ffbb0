# Its libraries are those of environment.yml, at the same versions.
package:
  name: editgauge
  version: ${{ env.get("EDITGAUGE_VERSION") }}

source:
  path: ../..

build:
  script:
    - cmake -G Ninja -B build ${CMAKE_ARGS} -DCMAKE_INSTALL_PREFIX="$PREFIX" -DEDITGAUGE_BUILD_TESTS=OFF
      -DEDITGAUGE_BUILD_PYTHON=ON -DPython_EXECUTABLE="$PYTHON"
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --strip

requirements:
  build:
    - gxx_linux-64 15.*
    - sysroot_linux-64 2.28.*
    - cmake 4.4.*
    - ninja 1.13.*
  host:
    - libtorch 2.10.* cpu_mkl*
    - libopencv 4.13.* headless*
    - yaml-cpp 0.8.*
    - libboost-headers 1.91.*
    - fmt 12.1.*
    - nlohmann_json 3.12.*
    - cli11 2.7.*
    - icu 78.*
    - libcurl 8.*
    - lcms2 2.*
    - libheif 1.* lgpl*
    - libiconv
    - libjpeg-turbo 3.*
    - libparquet 23.*
    - libsentencepiece 0.2.*
    - libsqlite 3.*
    - sqlitecpp 3.*
    - onnxruntime-cpp 1.24.* *cpu
    - openssl 3.*
    - pugixml 1.15.*
    - xxhash 0.8.*
    - zlib 1.3.*
    - python 3.11.*
    - nanobind 2.*
  run:
    - python 3.11.*
    - numpy
    - libtorch 2.10.* cpu_mkl*
    - libopencv 4.13.* headless*
    - libheif 1.* lgpl*
    - nlohmann_json 3.12.*  # for plugins, since the SDK's headers include it
  ignore_run_exports:
    from_package: [xxhash]  # only its header is used

tests:
  - script:
      - editgauge pipes sam-pipe --verify
  - python:
      imports: [editgauge]
      pip_check: false

about:
  summary: Scores image edits
  license: Apache-2.0
  license_file: LICENSE
