#include "aten/products.hpp"

#include <ATen/core/dispatch/Dispatcher.h>

#include <array>

namespace editgauge::aten {
namespace {

/// oneDNN builds a kernel for each new shape, which a small product would not repay.
constexpr std::int64_t fewest_tokens = 256;

/// A private operator, so it is asked for by name, and a LibTorch without it gets the plain path.
const std::optional<c10::OperatorHandle>& fused_linear() {
  static const auto handle = c10::Dispatcher::singleton().findSchema({"mkldnn::_linear_pointwise", ""});
  return handle;
}

}  // namespace

bool suits_onednn(const at::Tensor& tokens) {
  return tokens.is_cpu() && tokens.scalar_type() == at::kFloat && tokens.numel() >= fewest_tokens * tokens.size(-1) &&
         fused_linear().has_value();
}

at::Tensor product(const at::Tensor& tokens, const at::Tensor& weight, const at::Tensor& bias, Activation activation) {
  if (suits_onednn(tokens)) {
    const char* name = std::array{"none", "gelu", "relu"}.at(static_cast<std::size_t>(activation));
    // The last argument asks for the exact GELU, not tanh's approximation of it.
    torch::jit::Stack stack{tokens.contiguous(),
                            weight.contiguous(),
                            bias.defined() ? c10::IValue(bias) : c10::IValue(),
                            name,
                            c10::List<std::optional<at::Scalar>>(),
                            activation == Activation::gelu ? "none" : ""};
    fused_linear()->callBoxed(stack);
    return std::move(stack.front()).toTensor();
  }
  at::Tensor result = at::linear(tokens, weight, bias);
  if (activation == Activation::gelu) at::gelu_(result);
  return activation == Activation::relu ? result.relu_() : result;
}

}  // namespace editgauge::aten
