#pragma once

#include "aten/operators.hpp"

namespace editgauge::aten::cpu {

/// Gives products to the oneDNN inside LibTorch, with packed weights and fused epilogues. It serves the
/// processors that our kernels do not. Other types than fp32 keep the plain path.
class OneDnnOperators : public Operators {
 public:
  [[nodiscard]] at::Tensor pack(const at::Tensor& weight) const override;
  [[nodiscard]] at::Tensor product(const at::Tensor& tokens, const at::Tensor& packed, const at::Tensor& bias,
                                   const Epilogue& epilogue) const override;
};

}  // namespace editgauge::aten::cpu
