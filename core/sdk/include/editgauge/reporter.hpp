#pragma once

#include <cstdint>
#include <string_view>

namespace editgauge {

struct Progress {
  enum class Unit : std::uint8_t { pairs, bytes, images, requests };

  std::string_view task{};
  Unit unit = Unit::pairs;
  std::uint64_t done = 0;
  std::uint64_t total = 0;
};

/// Hears what the library has to say while it works, from any thread. This one ignores it all.
class Reporter {
 public:
  virtual ~Reporter() = default;

  virtual void note(std::string_view /*message*/) {}
  virtual void warn(std::string_view /*message*/) {}
  virtual void progress(const Progress& /*progress*/) {}
};

}  // namespace editgauge
