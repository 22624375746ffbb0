#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

/// Arithmetic on names, such as `sqrt(follows * keeps)`.
class Formula {
 public:
  /// Throws with the place of a fault, and what was expected there.
  explicit Formula(std::string_view text);

  /// Without its spaces, so that they make no other formula.
  [[nodiscard]] const std::string& text() const { return text_; }

  /// The names in it, each once.
  [[nodiscard]] const std::vector<std::string>& terms() const { return terms_; }

  /// From a value for each term. NaN if any step has no finite result.
  [[nodiscard]] double operator()(std::span<const double> values) const { return root_(values); }

 private:
  using Expression = std::function<double(std::span<const double>)>;
  class Parser;

  std::string text_;
  std::vector<std::string> terms_;
  Expression root_;
};

}  // namespace editgauge
