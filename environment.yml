# Everything that editgauge builds, tests and lints with. `make` installs it outside the checkout.
name: editgauge
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Libraries
  - libtorch=2.10.*=cpu_mkl*
  - libopencv=4.13.*=headless*
  - yaml-cpp=0.8.*
  - libboost-headers=1.91.*
  - fmt=12.1.*
  - nlohmann_json=3.12.*
  - cli11=2.7.*
  - icu=78.*
  - libcurl=8.*
  - lcms2=2.*
  - libheif=1.*=lgpl*  # The build without the GPL's encoder
  - libjpeg-turbo=3.*
  - libsentencepiece=0.2.*
  - libsqlite=3.*
  - sqlitecpp=3.*
  - openssl=3.*
  - pugixml=1.15.*
  - xxhash=0.8.*
  - zlib=1.3.*
  # Optional: the reader for Parquet, and the back end for ONNX files
  - libparquet=23.*
  - onnxruntime-cpp=1.24.*=*cpu
  # CUDA's headers and its run-time compiler, 50 MB: with them, the code for GPUs compiles on every machine
  - cuda-cudart-dev
  - cuda-crt-dev_linux-64
  - cuda-nvrtc-dev
  # The Python package
  - python=3.11.*
  - nanobind=2.*
  - scikit-build-core=1.*
  - pip
  - numpy=2.*
  # Tests
  - doctest=2.5.*
  - rapidcheck=2023.4.13
  - cpp-httplib=0.43.*
  - pytest=9.*
  # What the Python package is tested beside
  - pytorch=2.10.*=cpu_mkl*
  - py-opencv=4.13.*=headless*
  - pillow
  - pandas
  - pyarrow-core
  - ray-core=2.*
  - openmpi=5.*
  # Build
  - cxx-compiler=2.0.*
  - gxx=15.*
  - cmake=4.4.*
  - ninja=1.13.*
  - ccache=4.*
  # Lint and fuzz
  - clangxx=22.1.*
  - clang-tools=22.1.*
  - ruff=0.16.*
  - mypy=2.3.*
