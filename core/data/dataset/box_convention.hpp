#pragma once

#include <array>
#include <cstdint>
#include <editgauge/geometry.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

enum class BoxFormat : std::uint8_t { xyxy, xywh, cxcywh, yxyx };
enum class BoxUnits : std::uint8_t { pixels, unit, thousandths, percent };

constexpr std::array<std::string_view, 4> spellings(BoxFormat /*tag*/) { return {"xyxy", "xywh", "cxcywh", "yxyx"}; }
constexpr std::array<std::string_view, 4> spellings(BoxUnits /*tag*/) {
  return {"pixels", "unit", "thousandths", "percent"};
}

/// Four numbers from a pairs file. They are no Box until a convention has read them.
using WrittenBox = std::array<double, 4>;

struct BoxConvention {
  BoxFormat format = BoxFormat::xyxy;
  BoxUnits units = BoxUnits::pixels;
  bool is_declared = false;  ///< the config names its format or its units

  [[nodiscard]] Box read(const WrittenBox& numbers, cv::Size image) const;
  [[nodiscard]] std::vector<Box> read(std::span<const WrittenBox> boxes, cv::Size image) const;
};

/// Whether the box reaches past an edge by more than rounding explains.
bool reaches_outside(const Box& box, cv::Size image);

/// Notices boxes that would make more sense under another convention. Conventions are never guessed.
class ConventionSurvey {
 public:
  explicit ConventionSurvey(BoxConvention declared);

  void add(std::span<const WrittenBox> boxes, cv::Size image, bool may_be_xywh = false);

  /// Why the boxes must not be scored until the config says how to read them.
  [[nodiscard]] std::optional<std::string> refusal() const;
  /// A doubt about a convention that is declared, or about too few boxes to refuse.
  [[nodiscard]] std::optional<std::string> advice() const;

 private:
  struct Tally {
    BoxConvention convention;
    std::size_t fitting = 0;
  };

  std::vector<Tally> tallies_;  ///< the declared convention first, then the others from the most alike
  std::size_t boxes_ = 0;
  std::size_t plausible_ = 0;  ///< as declared, though they may reach a little past an edge
  std::size_t fractional_ = 0;
  bool fit_percentages_ = true;
  std::size_t specks_ = 0;
  bool may_be_xywh_ = false;
};

}  // namespace editgauge
