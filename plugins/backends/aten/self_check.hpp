#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "aten/operators.hpp"

namespace editgauge::aten {

/// Their types, sizes and strides, as a key and for messages.
std::string shapes_of(const Tensors& tensors);

bool are_finite(const Tensors& tensors);

/// Why `fast` does not give `expected`, to within the rounding of their types; empty if it does. A fault of its own
/// is such a reason, but a lack of memory is not, and is thrown again.
std::string disagreement(const Tensors& expected, const std::function<Tensors()>& fast);

/// Chooses for each shape among ways to do one step, on the first real inputs of that shape. It is for one thread.
class Race {
 public:
  struct Way {
    std::string name;
    std::function<Tensors()> run;  ///< leaves the inputs as they are
  };
  using Timer = std::function<double(const std::function<Tensors()>&)>;

  Race(Timer seconds_of, Warn warn) : seconds_of_(std::move(seconds_of)), warn_(std::move(warn)) {}

  /// The index of the way to take. The first is the plain one. Another must agree with it, and be clearly faster, so
  /// that the choice seldom differs between runs. One that disagrees is warned of, once.
  std::size_t winner(const std::string& shape, const std::function<std::vector<Way>()>& ways);

 private:
  Timer seconds_of_;
  Warn warn_;
  std::map<std::string, std::size_t> winners_;
  std::set<std::string> warned_of_;
};

}  // namespace editgauge::aten
