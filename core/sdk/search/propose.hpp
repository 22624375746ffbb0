#pragma once

#include <span>

#include "search/selection.hpp"

namespace editgauge::objects {

/// From queries to proposals: asks, gates, merges, and refines if the search says so.
Selection propose(const Search& search, cv::Size image, std::span<const Query> queries, const Oracle& oracle);

/// The advisory flags. They depend on the other proposals, so they come once those are final.
void add_flags(Selection& selection, const Search& search);

}  // namespace editgauge::objects
