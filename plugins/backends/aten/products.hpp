#pragma once

#include <cstdint>

#include "aten/aten.hpp"

namespace editgauge::aten {

enum class Activation : std::uint8_t { none, gelu, relu };

/// activation(tokens * weight^T + bias), where the bias may be undefined.
at::Tensor product(const at::Tensor& tokens, const at::Tensor& weight, const at::Tensor& bias = {},
                   Activation activation = Activation::none);

/// Whether product() gives these tokens to oneDNN. In fp32 on a CPU, ATen's own products go to MKL, which on AMD's
/// processors can be half as fast, and which cannot fuse the activation.
bool suits_onednn(const at::Tensor& tokens);

}  // namespace editgauge::aten
