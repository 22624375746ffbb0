#include "aten/replayer.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

#include "aten/self_check.hpp"

namespace editgauge::aten {
namespace {

/// Each recording keeps its activations' memory.
constexpr std::size_t most_shapes = 24;

}  // namespace

Tensors Replayer::Recording::play(const Tensors& given) const {
  for (std::size_t i = 0; i < given.size(); ++i) inputs[i].copy_(given[i]);
  return replay();
}

std::vector<std::weak_ptr<Replayer::Recordings>>& Replayer::made_on_this_thread() {
  thread_local std::vector<std::weak_ptr<Recordings>> all;
  return all;
}

void Replayer::forget_all() {
  for (const auto& one : std::exchange(made_on_this_thread(), {})) {
    if (const auto recordings = one.lock()) recordings->clear();
  }
}

std::size_t Replayer::bucket_for(std::size_t count) const {
  return placement_.operators->can_record() ? std::bit_ceil(count) : count;
}

Tensors Replayer::operator()(const Tensors& inputs) {
  if (!placement_.operators->can_record() || has_failed_) return function_(inputs);
  const std::string shapes = shapes_of(inputs);
  const auto known = recordings_->find(shapes);
  if (known != recordings_->end() && known->second.replay) return known->second.play(inputs);

  Tensors results = function_(inputs);
  if (known == recordings_->end()) {
    if (recordings_->empty()) made_on_this_thread().push_back(recordings_);
    if (recordings_->size() < most_shapes) recordings_->try_emplace(shapes);
  } else if (are_finite(results)) {
    record(known->second, inputs, results);
  }
  return results;
}

void Replayer::record(Recording& recording, const Tensors& inputs, const Tensors& expected) {
  Recording fresh;
  // Recorded on zeros, so that the check fails if the replay does not read its inputs.
  for (const at::Tensor& input : inputs) fresh.inputs.push_back(at::zeros_like(input));
  const std::string cause = disagreement(expected, [&] {
    fresh.replay = placement_.operators->record([this, fixed = fresh.inputs] { return function_(fixed); });
    return fresh.play(inputs);
  });
  if (cause.empty()) {
    recording = std::move(fresh);
    return;
  }
  has_failed_ = true;
  recordings_->clear();
  placement_.warn(
      fmt::format("a CUDA graph failed its check against the plain path, which takes its place: {}", cause));
}

}  // namespace editgauge::aten
