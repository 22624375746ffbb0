#pragma once

namespace editgauge::aten {

/// Which departures from the plain path a device may make.
struct FastPaths {
  bool kernels = true;    ///< our own: vector kernels on a CPU, and residual + LayerNorm on a GPU
  bool attention = true;  ///< on a GPU, the fastest of LibTorch's for each shape
  bool gelu = true;       ///< on a GPU in half precision, cuBLAS's fused GELU, which is tanh's approximation
  bool graphs = true;     ///< CUDA graphs

  /// All but those that EDITGAUGE_PLAIN lists, with commas between them. It may also say `all`.
  static FastPaths from_environment();
};

}  // namespace editgauge::aten
