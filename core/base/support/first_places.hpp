#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>

namespace editgauge {

/// Remembers where each text first came, in 40 bytes whatever its length. Texts are told apart by a hash of 96 bits.
class FirstPlaces {
 public:
  /// Gives `place` itself, unless the text has come before.
  std::size_t add(std::string_view text, std::size_t place);
  [[nodiscard]] std::optional<std::size_t> find(std::string_view text) const;

 private:
  struct Known {
    std::uint32_t more_hash;
    std::uint32_t place;
  };

  std::unordered_multimap<std::uint64_t, Known> by_hash_;
};

}  // namespace editgauge
