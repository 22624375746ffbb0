#pragma once

#include <memory>

#include "aten/cpu/buffers.hpp"
#include "aten/cpu/kernels.hpp"
#include "aten/operators.hpp"

namespace editgauge::aten::cpu {

/// The sets that this processor can run, fastest first. ATEN_CPU_CAPABILITY limits them, as it does LibTorch's own.
std::vector<const Kernels*> usable_kernels();

/// Whether it multiplies this type in hardware. Otherwise LibTorch emulates it, many times slower than fp32.
bool multiplies_natively(at::ScalarType type);

/// Gives fp32 to the vector kernels, on the calling thread's team. Products and norms of other types stay ATen's.
class CpuOperators final : public Operators {
 public:
  /// `teams` may use it at once.
  CpuOperators(const Kernels& kernels, int teams);

  [[nodiscard]] at::Tensor empty(at::IntArrayRef sizes, const at::Tensor& like) const override;
  [[nodiscard]] at::Tensor pack(const at::Tensor& weight) const override;
  [[nodiscard]] at::Tensor product(const at::Tensor& tokens, const at::Tensor& packed, const at::Tensor& bias,
                                   const Epilogue& epilogue) const override;
  [[nodiscard]] at::Tensor norm(const at::Tensor& tokens, const NormWeights& weights,
                                Activation activation) const override;
  [[nodiscard]] bool adds_in_norms() const override { return false; }
  [[nodiscard]] at::Tensor attend(const AttentionInputs& inputs) const override;
  [[nodiscard]] at::Tensor attend_scattered(const AttentionInputs& inputs,
                                            const ScatteredWindows& windows) const override;
  [[nodiscard]] at::Tensor attend_on_grid(const AttentionInputs& inputs, const at::Tensor& bias) const override;

 private:
  /// In fp32, with no gaps between a token's channels.
  [[nodiscard]] at::Tensor as_floats(const at::Tensor& tokens) const;

  /// In a group without row numbers, each item of the batch is one window.
  [[nodiscard]] at::Tensor attend_in(const AttentionInputs& inputs, const ScatteredWindows& windows,
                                     const at::Tensor& bias = {}) const;

  const Kernels& kernels_;
  std::shared_ptr<Buffers> buffers_;
};

}  // namespace editgauge::aten::cpu
