#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace editgauge {

/// A bound on input, set far above what users bring. An environment variable changes it: a config could not, since some
/// of them bound the config.
struct Limit {
  const char* variable;
  std::uint64_t usual;
  std::string_view what;

  /// Throws if the variable is set to anything but a number.
  [[nodiscard]] std::uint64_t value() const;

  /// Throws if `amount` is past the limit, with `place` at the start of the message if there is one.
  void enforce(std::uint64_t amount, std::string_view place = {}) const;
};

namespace limits {

inline constexpr Limit pixels{"EDITGAUGE_MAX_PIXELS", 200'000'000, "pixels in an image"};
inline constexpr Limit boxes{"EDITGAUGE_MAX_BOXES", 10'000, "boxes in a pair"};
inline constexpr Limit line_bytes{"EDITGAUGE_MAX_LINE_BYTES", 64 << 20, "bytes in a line"};
inline constexpr Limit nesting{"EDITGAUGE_MAX_NESTING", 64, "levels of nesting"};
inline constexpr Limit aliased_values{"EDITGAUGE_MAX_ALIASED_VALUES", 100'000, "values copied by YAML aliases"};
inline constexpr Limit base_depth{"EDITGAUGE_MAX_BASE_DEPTH", 32, "levels of _base_"};
inline constexpr Limit load_seconds{"EDITGAUGE_MAX_LOAD_SECONDS", 1800, "seconds for loading plugins or a model"};

inline constexpr std::array all{pixels, boxes, line_bytes, nesting, aliased_values, base_depth, load_seconds};

}  // namespace limits
}  // namespace editgauge
