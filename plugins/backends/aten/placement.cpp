#include "aten/placement.hpp"

#include <torch/cuda.h>

#include <editgauge/error.hpp>

namespace editgauge::aten {
namespace {

at::Device choose_device(const std::string& name) {
  if (name == "cpu") return at::kCPU;
  const int gpus = static_cast<unsigned char>(torch::cuda::device_count());
  if (name == "auto" && gpus == 0) return at::kCPU;
  if (gpus == 0) {
    throw Error(
        "device is '{}', but no CUDA GPU is available to this LibTorch; set device to auto, which takes a GPU "
        "if there is one and the CPU otherwise",
        name);
  }
  const std::size_t colon = name.find(':');
  const int index = colon == std::string::npos ? 0 : std::stoi(name.substr(colon + 1));
  if (index >= gpus)
    throw Error("device is '{}', but the last GPU here is cuda:{}; name one up to that, or auto", name, gpus - 1);
  return {at::kCUDA, static_cast<at::DeviceIndex>(index)};
}

}  // namespace

std::string Placement::precision() const {
  if (type == at::kHalf) return "fp16";
  return type == at::kBFloat16 ? "bf16" : "fp32";
}

Placement choose_placement(const Options& options) {
  Placement placement{.device = choose_device(options.get_or<std::string>("device", "auto"))};
  const auto precision = options.get_or<std::string>("precision", "auto");
  if (precision == "fp16" || (precision == "auto" && placement.device.is_cuda())) placement.type = at::kHalf;
  if (precision == "bf16") placement.type = at::kBFloat16;
  return placement;
}

}  // namespace editgauge::aten
