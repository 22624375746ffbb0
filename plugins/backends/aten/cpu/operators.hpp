#pragma once

#include <memory>

#include "aten/cpu/buffers.hpp"
#include "aten/cpu/processor.hpp"
#include "aten/operators.hpp"

namespace editgauge::aten::cpu {

/// Gives the work to the vector kernels, on the calling thread's team. Tensors stay in fp32 whatever the kernels round
/// their factors to. Products and norms of other tensors go to the base class.
class CpuOperators final : public Operators {
 public:
  CpuOperators(const Kernels& kernels, std::shared_ptr<Buffers> buffers)
      : kernels_(kernels), in_fp32_(*usable_kernels(Factors::fp32).front()), buffers_(std::move(buffers)) {}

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
  /// [rows, words with their trailer]
  [[nodiscard]] at::Tensor as_words(const at::Tensor& rows, Side side) const;

  /// In fp32, with no gaps between a token's channels.
  [[nodiscard]] at::Tensor as_floats(const at::Tensor& tokens) const;

  /// In a group without row numbers, each item of the batch is one window.
  [[nodiscard]] at::Tensor attend_in(const AttentionInputs& inputs, const ScatteredWindows& windows,
                                     const at::Tensor& bias = {}) const;

  const Kernels& kernels_;
  const Kernels& in_fp32_;
  std::shared_ptr<Buffers> buffers_;
};

}  // namespace editgauge::aten::cpu
