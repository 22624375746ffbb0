#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "search/selection.hpp"

namespace editgauge::objects {

/// A reviewer's removal of one mask.
struct Decision {
  std::size_t proposal = 0;  ///< its id at the time
  std::string label;
  std::string reason;
  std::string mask_sha256;
  PackedMask mask;  ///< to find what has taken its place
};

Decision removal_of(const Found& proposal, std::string reason, cv::Size image);

/// What a decision comes to now.
struct Standing {
  enum class State : std::uint8_t {
    applies,
    stale,       ///< no proposal has its mask
    superseded,  ///< stale, but what took its place was removed too
  };

  State state = State::stale;
  std::size_t proposal = 0;  ///< the id of the one that has its mask or its place; 0 if none has
};

constexpr std::array<std::string_view, 3> spellings(Standing::State /*tag*/) {
  return {"applies", "stale", "superseded"};
}

/// Takes out the proposals whose masks were decided on, and flags those that stand where a changed mask stood. A
/// decision keeps to its label for as long as a query has that.
std::vector<Standing> apply_decisions(std::span<const Decision> decisions, std::span<const Query> queries,
                                      Selection& selection, cv::Size image);

}  // namespace editgauge::objects
