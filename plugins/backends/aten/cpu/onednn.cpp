#include "aten/cpu/onednn.hpp"

#include <ATen/Context.h>
#include <ATen/core/dispatch/Dispatcher.h>

namespace editgauge::aten::cpu {
namespace {

/// By name, as LibTorch has no header for the operators that torch.compile uses.
at::Tensor call(const char* name, torch::jit::Stack arguments) {
  c10::Dispatcher::singleton().findSchemaOrThrow(name, "").callBoxed(arguments);
  return arguments.front().toTensor();
}

}  // namespace

at::Tensor OneDnnOperators::pack(const at::Tensor& weight) const {
  if (!at::hasMKLDNN() || weight.scalar_type() != at::kFloat) return weight;
  constexpr std::int64_t usual_rows = 4096;
  return call("mkldnn::_reorder_linear_weight", {weight.contiguous(), usual_rows});
}

at::Tensor OneDnnOperators::product(const at::Tensor& tokens, const at::Tensor& packed, const at::Tensor& bias,
                                    const Epilogue& epilogue) const {
  if (!packed.is_mkldnn()) return Operators::product(tokens, packed, bias, epilogue);
  // Its ReLU would turn a NaN into 0.
  const bool fuses = epilogue.activation == Activation::gelu && !epilogue.residual.defined();
  at::Tensor result = call("mkldnn::_linear_pointwise", {tokens, packed, bias, fuses ? "gelu" : "none",
                                                         c10::List<std::optional<at::Scalar>>(), "none"});
  if (epilogue.residual.defined()) result.add_(epilogue.residual);
  return fuses ? result : activated(result, epilogue.activation);
}

}  // namespace editgauge::aten::cpu
