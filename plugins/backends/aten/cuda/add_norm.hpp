#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <memory>
#include <type_traits>

#include "aten/operators.hpp"

namespace editgauge::aten::cuda {

/// Launches add_norm.cu on the current stream. It is compiled when a type and a width first come.
class AddNorm {
 public:
  static bool takes(const at::Tensor& sum, const at::Tensor& addend);

  /// As Operators::add_and_norm.
  at::Tensor operator()(const at::Tensor& sum, const at::Tensor& addend, const NormWeights& weights);

 private:
  struct Loaded {
    std::string binary;
    std::shared_ptr<std::remove_pointer_t<cudaLibrary_t>> library;
    cudaKernel_t kernel = nullptr;
  };

  cudaKernel_t kernel_for(const at::Tensor& tokens);

  std::map<std::pair<at::ScalarType, std::int64_t>, Loaded> loaded_;
};

}  // namespace editgauge::aten::cuda
