#include "aten/cuda/add_norm.hpp"

#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAStream.h>

#include <array>

#include "aten/cuda/compiler.hpp"

namespace editgauge::aten::cuda {
namespace {

// As in add_norm.cu.
constexpr unsigned threads_a_block = 256;
constexpr long long tokens_a_block = 16;
constexpr std::int64_t pack_bytes = 16;

/// A wider token would not fit its threads' registers.
constexpr std::int64_t widest_token = 2048;

bool is_in_packs(const at::Tensor& tokens) {
  return tokens.is_contiguous() && tokens.size(-1) * tokens.element_size() % pack_bytes == 0 &&
         reinterpret_cast<std::uintptr_t>(tokens.const_data_ptr()) % pack_bytes == 0;
}

const char* name_of(at::ScalarType type) {
  if (type == at::kHalf) return "Half";
  return type == at::kBFloat16 ? "BFloat16" : "Float";
}

int architecture_of(int device) {
  int major = 0;
  int minor = 0;
  C10_CUDA_CHECK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
  C10_CUDA_CHECK(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device));
  return 10 * major + minor;
}

}  // namespace

bool AddNorm::takes(const at::Tensor& sum, const at::Tensor& addend) {
  return sum.sizes() == addend.sizes() && sum.size(-1) <= widest_token && is_in_packs(sum) && is_in_packs(addend);
}

cudaKernel_t AddNorm::kernel_for(const at::Tensor& tokens) {
  Loaded& loaded = loaded_[{tokens.scalar_type(), tokens.size(-1)}];
  if (loaded.kernel != nullptr) return loaded.kernel;

  CompiledKernel compiled = compile_add_norm(name_of(tokens.scalar_type()), tokens.size(-1),
                                             architecture_of(static_cast<int>(tokens.get_device())));
  loaded.binary = std::move(compiled.binary);  // CUDA may load it lazily.
  cudaLibrary_t library = nullptr;
  C10_CUDA_CHECK(cudaLibraryLoadData(&library, loaded.binary.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  loaded.library.reset(library, cudaLibraryUnload);
  C10_CUDA_CHECK(cudaLibraryGetKernel(&loaded.kernel, library, compiled.symbol.c_str()));
  return loaded.kernel;
}

at::Tensor AddNorm::operator()(const at::Tensor& sum, const at::Tensor& addend, const NormWeights& weights) {
  at::Tensor normed = at::empty(sum.sizes(), sum.options());
  std::array memory{sum.data_ptr(), addend.data_ptr(), weights.weight.data_ptr(), weights.bias.data_ptr(),
                    normed.data_ptr()};
  long long tokens = sum.numel() / sum.size(-1);
  auto epsilon = static_cast<float>(weights.epsilon);

  std::vector<void*> arguments;
  for (void*& pointer : memory) arguments.push_back(static_cast<void*>(&pointer));
  arguments.insert(arguments.end(), {&tokens, &epsilon});
  const auto blocks = static_cast<unsigned>((tokens + tokens_a_block - 1) / tokens_a_block);
  C10_CUDA_CHECK(cudaLaunchKernel(kernel_for(sum), dim3(blocks), dim3(threads_a_block), arguments.data(), 0,
                                  c10::cuda::getCurrentCUDAStream()));
  return normed;
}

}  // namespace editgauge::aten::cuda
