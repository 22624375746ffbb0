#include "aten/self_check.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace editgauge::aten {
namespace {

/// As a share of the largest value: a few roundings, and far below what a wrong kernel gives.
double tolerance_of(at::ScalarType type) {
  if (type == at::kHalf) return 4e-3;
  return type == at::kBFloat16 ? 3e-2 : 1e-4;
}

constexpr double clearly_faster = 0.9;

}  // namespace

std::string shapes_of(const Tensors& tensors) {
  std::string text;
  for (const at::Tensor& tensor : tensors) {
    text += fmt::format("{} {} by {}; ", c10::toString(tensor.scalar_type()), fmt::join(tensor.sizes(), "x"),
                        fmt::join(tensor.strides(), ","));
  }
  return text;
}

bool are_finite(const Tensors& tensors) {
  return std::ranges::all_of(
      tensors, [](const at::Tensor& tensor) { return std::isfinite(tensor.sum(at::kFloat).item<float>()); });
}

std::string disagreement(const Tensors& expected, const std::function<Tensors()>& fast) try {
  const Tensors found = fast();
  if (!std::ranges::equal(expected, found, {}, &at::Tensor::sizes, &at::Tensor::sizes)) return "its shapes differ";
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto difference = (found[i] - expected[i]).abs_().max().item<double>();
    const auto largest = expected[i].abs().max().item<double>();
    if (difference <= tolerance_of(expected[i].scalar_type()) * largest) continue;
    return fmt::format("it differs by {:.3g} in values of up to {:.3g}", difference, largest);
  }
  return "";
} catch (const c10::OutOfMemoryError&) {
  throw;
} catch (const c10::Error& fault) {
  return fault.what_without_backtrace();
} catch (const std::exception& fault) {
  return fault.what();
}

std::size_t Race::winner(const std::string& shape, const std::function<std::vector<Way>()>& ways) {
  if (const auto known = winners_.find(shape); known != winners_.end()) return known->second;
  const std::vector<Way> entrants = ways();
  const Tensors expected = entrants.front().run();
  if (!are_finite(expected)) return 0;  // These inputs can prove nothing, so the next ones decide.

  std::size_t best = 0;
  double to_beat = clearly_faster * seconds_of_(entrants.front().run);
  for (std::size_t i = 1; i < entrants.size(); ++i) {
    const auto& [name, run] = entrants[i];
    if (const std::string cause = disagreement(expected, run); !cause.empty()) {
      if (warned_of_.insert(name).second)
        warn_(fmt::format("{} failed its check against the plain path, which takes its place: {}", name, cause));
    } else if (const double seconds = seconds_of_(run); seconds < to_beat) {
      best = i;
      to_beat = clearly_faster * seconds;
    }
  }
  return winners_[shape] = best;
}

}  // namespace editgauge::aten
