#pragma once

#include <cstddef>
#include <editgauge/backend.hpp>
#include <memory>
#include <string>

#include "aten/cpu/factors.hpp"
#include "aten/operators.hpp"

namespace editgauge::aten {

/// Where a model's tensors live, in which type, and how the work on them is done.
struct Placement {
  at::Device device = at::kCPU;
  at::ScalarType type = at::kFloat;
  cpu::Factors factors = cpu::Factors::fp32;  ///< what a CPU's kernels round fp32 to, for products alone
  int threads = 1;
  std::size_t images_a_batch = 1;
  std::size_t prompts_a_batch = 4;
  std::shared_ptr<const Operators> operators = std::make_shared<Operators>();
  std::shared_ptr<const Operators> operators_of_blocks = nullptr;  ///< if they differ; see Weights::of_blocks()
  Warn warn = [](std::string_view) {};

  [[nodiscard]] at::Tensor place(const at::Tensor& tensor) const { return tensor.to(device, type).contiguous(); }
  [[nodiscard]] std::string precision() const;

  /// How many jobs run at once, each on its share of the threads.
  [[nodiscard]] int teams() const;
  [[nodiscard]] ModelPlan plan(std::string architecture) const;

  /// A copy on the device that does not wait for the work queued there.
  [[nodiscard]] at::Tensor upload(const at::Tensor& tensor) const;

  /// While stages are timed, waits for the work queued on the device, so that it counts for the right one.
  void settle_for_profile() const;
};

/// Where the name has no number, ranks take the GPUs in turn. A launcher may also show each rank just one.
at::Device choose_device(const std::string& name, int gpus, int local_rank);

/// What the precisions `auto` and `fastest` mean for a kind of model.
struct Leeway {
  at::ScalarType usual_on_gpu = at::kFloat;
  cpu::Factors fastest_on_cpu = cpu::Factors::int16;
};

/// Its masks bear coarser numbers than another model's scores do.
constexpr Leeway leeway_of_sam{at::kHalf, cpu::Factors::int8};

/// From the options `device` and `precision`, with the plain operators. Throws for what this machine cannot do.
Placement choose_placement(const ModelRequest& request, const Leeway& leeway = {});

/// With the device's own operators, apart from those that EDITGAUGE_PLAIN names. Call it on the device's thread.
Placement with_fast_paths(Placement placement);

}  // namespace editgauge::aten
