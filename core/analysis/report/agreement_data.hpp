#pragma once

#include <vector>

#include "agreement/agreement.hpp"

namespace editgauge {

/// What assets/agreement.js shows. It names the worst disagreements by their places in `cards`, which it fills with
/// the worst of all first.
Json agreement_data(const Study& study, std::vector<Listing>& cards);

}  // namespace editgauge
