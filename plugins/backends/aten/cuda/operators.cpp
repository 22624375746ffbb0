#include "aten/cuda/operators.hpp"

#include <ATen/native/transformers/cuda/sdp_utils.h>
#include <ATen/ops/_addmm_activation.h>
#include <ATen/ops/_scaled_dot_product_cudnn_attention.h>
#include <ATen/ops/_scaled_dot_product_efficient_attention.h>
#include <ATen/ops/_scaled_dot_product_flash_attention.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/version.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <editgauge/process.hpp>

#include "aten/cuda/add_norm.hpp"
#include "aten/cuda/graph.hpp"
#include "aten/self_check.hpp"

namespace editgauge::aten::cuda {
namespace {

/// In later releases, destroying one graph frees cuBLAS's workspace, which the others on its stream still use.
constexpr bool graphs_are_safe = TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR <= 11;

/// On [batch, heads, tokens, channels] each.
struct AttentionKernel {
  const char* name;
  bool (*takes)(const sdp::sdp_params&, bool);
  at::Tensor (*run)(const Tensors&);
};

/// cuDNN takes up to half a second to plan each new shape, which only long sequences repay.
bool suits_cudnn(const sdp::sdp_params& inputs, bool explains) {
  constexpr std::int64_t fewest_tokens = 256;
  return std::min(inputs.query.size(2), inputs.key.size(2)) >= fewest_tokens &&
         sdp::can_use_cudnn_attention(inputs, explains);
}

/// The first that takes a shape is the one to beat. LibTorch's own choice is left out, as it is cuDNN on new GPUs.
constexpr std::array<AttentionKernel, 3> attention_kernels{{
    {"FlashAttention", sdp::can_use_flash_attention,
     [](const Tensors& in) { return std::get<0>(at::_scaled_dot_product_flash_attention(in[0], in[1], in[2])); }},
    {"memory-efficient attention", sdp::can_use_mem_efficient_attention,
     [](const Tensors& in) {
       return std::get<0>(at::_scaled_dot_product_efficient_attention(in[0], in[1], in[2], {}, false));
     }},
    {"cuDNN's attention", suits_cudnn,
     [](const Tensors& in) {
       return std::get<0>(at::_scaled_dot_product_cudnn_attention(in[0], in[1], in[2], {}, false));
     }},
}};

/// Called directly, the kernels get none of the padding that LibTorch's own entry gives them, and their batch is an
/// axis of the launch's grid.
bool can_call_kernels(const at::Tensor& queries) { return queries.size(3) % 8 == 0 && queries.size(0) <= 65'535; }

double seconds_of(const std::function<Tensors()>& work) {
  constexpr int turns = 8;
  const c10::cuda::CUDAStream stream = c10::cuda::getCurrentCUDAStream();
  stream.synchronize();
  const auto start = std::chrono::steady_clock::now();
  for (int turn = 0; turn < turns; ++turn) work();
  stream.synchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / turns;
}

class CudaOperators final : public Operators {
 public:
  CudaOperators(const FastPaths& paths, const Warn& warn) : paths_(paths), race_(seconds_of, warn) {}

  [[nodiscard]] at::Tensor product(const at::Tensor& tokens, const at::Tensor& packed, const at::Tensor& bias,
                                   const Epilogue& epilogue) const override {
    // cuBLAS's fused ReLU is left alone, since it may turn a NaN into 0.
    if (!paths_.gelu || epilogue.activation != Activation::gelu || epilogue.residual.defined() ||
        tokens.scalar_type() == at::kFloat) {
      return Operators::product(tokens, packed, bias, epilogue);
    }
    std::vector<std::int64_t> sizes = tokens.sizes().vec();
    sizes.back() = bias.size(0);
    return at::_addmm_activation(bias, tokens.flatten(0, -2), packed.t(), 1, 1, true).view(sizes);
  }

  [[nodiscard]] at::Tensor add_and_norm(at::Tensor& sum, const at::Tensor& addend,
                                        const NormWeights& weights) const override {
    const auto ways = [&] {
      // Each adds in place, so it gets a copy.
      const auto plain = [&] {
        at::Tensor copy = sum.clone();
        return Tensors{Operators::add_and_norm(copy, addend, weights), copy};
      };
      const auto fused = [&] {
        const at::Tensor copy = sum.clone();
        return Tensors{add_norm_(copy, addend, weights), copy};
      };
      return std::vector<Race::Way>{{"", plain}, {"the fused residual and LayerNorm", fused}};
    };
    const bool is_fused = paths_.kernels && AddNorm::takes(sum, addend) && race_.winner(shapes_of({sum}), ways) == 1;
    return is_fused ? add_norm_(sum, addend, weights) : Operators::add_and_norm(sum, addend, weights);
  }

  [[nodiscard]] at::Tensor attend(const AttentionInputs& inputs) const override {
    const Tensors parts = split_heads(inputs);
    if (!paths_.attention || !can_call_kernels(parts[0])) return Operators::attend(inputs);
    std::vector<Race::Way> ways;
    for (const AttentionKernel& kernel : attention_kernels) {
      if (kernel.takes({parts[0], parts[1], parts[2], std::nullopt, 0, false, false}, false))
        ways.push_back({kernel.name, [&] { return Tensors{join_heads(kernel.run(parts))}; }});
    }
    if (ways.empty()) return Operators::attend(inputs);
    return ways.at(race_.winner(shapes_of(parts), [&] { return ways; })).run().front();
  }

  /// While a graph is captured, the process's other threads can neither draw random numbers on the GPU nor wait for it.
  [[nodiscard]] bool can_record() const override { return paths_.graphs && graphs_are_safe && is_worker(); }
  [[nodiscard]] Replay record(const std::function<Tensors()>& work) const override { return record_graph(work); }

 private:
  FastPaths paths_;
  mutable Race race_;
  mutable AddNorm add_norm_;
};

}  // namespace

std::shared_ptr<const Operators> make_operators(at::Device device, const FastPaths& paths, const Warn& warn) {
  at::globalContext().lazyInitDevice(at::kCUDA);
  c10::cuda::set_device(device.index());
  // The default stream cannot be recorded. A model that was loaded earlier on this thread has left it already.
  if (c10::cuda::getCurrentCUDAStream() == c10::cuda::getDefaultCUDAStream())
    c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromPool());
  return std::make_shared<CudaOperators>(paths, warn);
}

}  // namespace editgauge::aten::cuda
