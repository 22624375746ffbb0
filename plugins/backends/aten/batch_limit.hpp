#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string>

#include "aten/operators.hpp"

namespace editgauge::aten {

/// How many items a device takes at once. It halves for good when the device runs out of memory.
class BatchLimit {
 public:
  /// `items` is a plural for the warning.
  BatchLimit(std::size_t largest, std::string items, Warn warn);

  [[nodiscard]] std::size_t largest() const { return largest_; }

  /// Has `work(first, count)` do all of `total` items, in order. A batch that runs out of memory is done again in
  /// smaller ones, once all models have dropped their recordings. Throws if even one item does not fit.
  void in_batches(std::size_t total, const std::function<void(std::size_t, std::size_t)>& work);

 private:
  std::atomic<std::size_t> largest_;
  std::string items_;
  Warn warn_;
};

}  // namespace editgauge::aten
