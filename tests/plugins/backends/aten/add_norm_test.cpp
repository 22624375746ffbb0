#include "aten/cuda/compiler.hpp"
#include "tensors.hpp"

// After the others, which must not see its macros.
#include "cuda_emulation.hpp"

namespace editgauge::test::emulated {
namespace {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#include "aten/cuda/add_norm.cu"
#pragma GCC diagnostic pop

template <class Number, int Width>
void check_against_aten(at::ScalarType type, double allowed) {
  constexpr std::int64_t tokens = 19;  // A block, a warp and half of one. The row after them must stay as it is.
  Noise noise;
  const at::Tensor addend = (noise({tokens + 1, Width}) + 3).to(type);
  const aten::NormWeights weights{noise({Width}).to(type), noise({Width}).to(type), 0.01};
  const at::Tensor sum = noise({tokens + 1, Width}).to(type);
  const at::Tensor normed = at::zeros_like(sum);

  const at::Tensor expected_sum = sum.clone();
  at::Tensor real_rows = expected_sum.slice(0, 0, tokens);
  const at::Tensor expected = aten::Operators().add_and_norm(real_rows, addend.slice(0, 0, tokens), weights);

  const auto packs = [](const at::Tensor& tensor) { return static_cast<Pack<Number>*>(tensor.data_ptr()); };
  launch(2, threads_a_block, [&] {
    add_norm<Number, Width>(packs(sum), packs(addend), packs(weights.weight), packs(weights.bias), packs(normed),
                            tokens, 0.01F);
  });
  CHECK(sum.equal(expected_sum));
  CHECK(error_in(normed.slice(0, 0, tokens), expected) < allowed);
  CHECK_FALSE(normed[tokens].any().item<bool>());
}

TEST_CASE("the source of the fused residual and LayerNorm agrees with ATen on an emulated warp") {
  check_against_aten<Half, 8>(at::kHalf, 1e-3);
  check_against_aten<Half, 144>(at::kHalf, 1e-3);
  check_against_aten<Half, 1152>(at::kHalf, 1e-3);
  check_against_aten<BFloat16, 576>(at::kBFloat16, 8e-3);
  check_against_aten<Float, 96>(at::kFloat, 1e-6);
}

TEST_CASE("NVRTC compiles the fused residual and LayerNorm for each type and for old and new GPUs") {
  for (const auto& [number, architecture] : {std::pair("Half", 75), {"Half", 90}, {"BFloat16", 80}, {"Float", 120}}) {
    const aten::cuda::CompiledKernel kernel = aten::cuda::compile_add_norm(number, 1152, architecture);
    CHECK(kernel.binary.starts_with("\177ELF"));
    CHECK(kernel.binary.find(kernel.symbol) != std::string::npos);
  }
  CHECK(error_of([] { aten::cuda::compile_add_norm("Double", 8, 90); }) == Has("NVRTC", "Double"));
}

}  // namespace
}  // namespace editgauge::test::emulated
