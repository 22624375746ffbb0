#include "aten/placement.hpp"

#include <torch/cuda.h>

#include <cstdlib>
#include <editgauge/error.hpp>
#include <editgauge/stage.hpp>

#include "aten/cpu/onednn.hpp"
#include "aten/cpu/operators.hpp"
#include "aten/cuda/operators.hpp"
#include "aten/fast_paths.hpp"

namespace editgauge::aten {
namespace {

/// The late stages of an encoder have too few tokens to share among more, so further cores take further images.
constexpr int largest_team = 8;

/// About what SAM 2 has in use at once.
constexpr std::size_t idle_bytes_a_team = std::size_t{160} << 20;

bool has_kernels() { return FastPaths::from_environment().kernels && !cpu::usable_kernels(cpu::Factors::fp32).empty(); }

void set_precision(Placement& placement, const std::string& precision, const Leeway& leeway) {
  using enum cpu::Factors;
  const bool can_round = placement.device.is_cpu() && has_kernels();
  if (placement.device.is_cuda() && (precision == "auto" || precision == "fastest")) {
    placement.type = leeway.usual_on_gpu;
  } else if (precision == "fastest" && can_round) {
    placement.factors = leeway.fastest_on_cpu;
  } else if (precision == "bf16" && can_round) {
    placement.factors = bf16;
  } else if (precision == "bf16" || precision == "fp16") {
    placement.type = precision == "bf16" ? at::kBFloat16 : at::kHalf;
  } else if (precision == "int16" || precision == "int8") {
    if (!can_round) {
      throw Error(
          "the precision {} needs a CPU with AVX2, and its kernels not turned off by EDITGAUGE_PLAIN; choose fastest, "
          "which suits any device",
          precision);
    }
    placement.factors = precision == "int8" ? int8 : int16;
  }
}

void choose_cpu_operators(Placement& placement) {
  using enum cpu::Factors;
  if (cpu::usable_kernels(fp32).empty()) {
    placement.operators = std::make_shared<cpu::OneDnnOperators>();
    return;
  }
  const auto buffers = std::make_shared<cpu::Buffers>(idle_bytes_a_team * static_cast<std::size_t>(placement.teams()));
  const auto with = [&](cpu::Factors factors) {
    return std::make_shared<cpu::CpuOperators>(*cpu::usable_kernels(factors).front(), buffers);
  };
  placement.operators = with(placement.factors == int8 ? int16 : placement.factors);
  if (placement.factors == int8) placement.operators_of_blocks = with(int8);
}

}  // namespace

at::Device choose_device(const std::string& name, int gpus, int local_rank) {
  if (name == "cpu" || (name == "auto" && gpus == 0)) return at::kCPU;
  if (gpus == 0) {
    throw Error(
        "device is '{}', but no CUDA GPU is available to this LibTorch; set device to auto, which takes a GPU "
        "if there is one and the CPU otherwise",
        name);
  }
  const std::size_t colon = name.find(':');
  const int index = colon == std::string::npos ? local_rank % gpus : std::stoi(name.substr(colon + 1));
  if (index >= gpus)
    throw Error("device is '{}', but the last GPU here is cuda:{}; name one up to that, or auto", name, gpus - 1);
  return {at::kCUDA, static_cast<at::DeviceIndex>(index)};
}

std::string Placement::precision() const {
  if (type == at::kHalf) return "fp16";
  if (type == at::kBFloat16 || factors == cpu::Factors::bf16) return "bf16";
  if (factors == cpu::Factors::int16) return "int16";
  return factors == cpu::Factors::int8 ? "int8" : "fp32";
}

int Placement::teams() const { return device.is_cpu() ? (threads + largest_team - 1) / largest_team : 1; }

ModelPlan Placement::plan(std::string architecture) const {
  return {std::move(architecture), device.str(), precision(), teams() * static_cast<int>(images_a_batch)};
}

at::Tensor Placement::upload(const at::Tensor& tensor) const {
  // LibTorch keeps pinned memory for reuse, and until the copy from it is done.
  return device.is_cpu() ? tensor : tensor.pin_memory().to(device, tensor.scalar_type(), true);
}

void Placement::settle_for_profile() const {
  if (Stage::is_timed() && device.is_cuda()) torch::cuda::synchronize(device.index());
}

Placement choose_placement(const ModelRequest& request, const Leeway& leeway) {
  const auto name = request.options.get_or<std::string>("device", "auto");
  const int gpus = name == "cpu" ? 0 : static_cast<unsigned char>(torch::cuda::device_count());
  Placement placement{
      .device = choose_device(name, gpus, request.local_rank), .threads = request.threads, .warn = request.warn};
  set_precision(placement, request.options.get_or<std::string>("precision", "auto"), leeway);
  if (placement.device.is_cuda()) {
    placement.images_a_batch = 8;
    placement.prompts_a_batch = 64;
  }
  return placement;
}

Placement with_fast_paths(Placement placement) {
  const FastPaths paths = FastPaths::from_environment();
  if (placement.device.is_cuda()) {
    // They stay off by default until `make gpu-verify` has passed on a GPU.
    if (const char* wanted = std::getenv("EDITGAUGE_GPU_FAST_PATHS"); wanted == nullptr || wanted != std::string("1"))
      return placement;
#ifdef EDITGAUGE_WITH_CUDA
    placement.operators = cuda::make_operators(placement.device, paths, placement.warn);
#else
    placement.warn(
        "editgauge was built without CUDA's headers, so the GPU runs without graphs and fused kernels; "
        "docs/guide/installing.md says how to build it with them");
#endif
    return placement;
  }
  if (!cpu::multiplies_natively(placement.factors == cpu::Factors::bf16 ? at::kBFloat16 : placement.type)) {
    placement.warn(fmt::format(
        "this processor has no instructions for {}, so it is slower than fp32; choose the precision fastest",
        placement.precision()));
  }
  if (paths.kernels) choose_cpu_operators(placement);
  return placement;
}

}  // namespace editgauge::aten
