#pragma once

#include <editgauge/json.hpp>
#include <span>
#include <string>
#include <string_view>

namespace editgauge {

/// The words that come with a pair. Text that the pair lacks is empty.
struct PairText {
  /// From a row's fields by their names. A name that is none of the first four goes into `meta`.
  static PairText of(const Json& fields);

  /// The other way round, without the empty ones.
  [[nodiscard]] Json fields() const;

  /// With only the fields of these names.
  [[nodiscard]] PairText only(std::span<const std::string> names) const;

  std::string instruction{};
  std::string task{};
  std::string source_caption{};  ///< describes the reference
  std::string target_caption{};  ///< describes the edit that was asked for
  Json meta{};                   ///< the row's other fields, as an object; null if there are none
};

}  // namespace editgauge
