# What `make package` builds the conda package with.
name: editgauge-package
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build=0.63.*
  - patchelf
