#include "support/first_places.hpp"

#include <xxhash.h>

#include <boost/numeric/conversion/cast.hpp>

namespace editgauge {

std::size_t FirstPlaces::add(std::string_view text, std::size_t place) {
  if (const auto first = find(text)) return *first;
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  by_hash_.emplace(hash.low64,
                   Known{static_cast<std::uint32_t>(hash.high64), boost::numeric_cast<std::uint32_t>(place)});
  return place;
}

std::optional<std::size_t> FirstPlaces::find(std::string_view text) const {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  for (auto [known, end] = by_hash_.equal_range(hash.low64); known != end; ++known) {
    if (known->second.more_hash == static_cast<std::uint32_t>(hash.high64)) return known->second.place;
  }
  return std::nullopt;
}

}  // namespace editgauge
