#pragma once

#include <editgauge/options.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

using Table = std::vector<std::vector<std::string>>;

/// Lines of text. `sides` has an 'l' or an 'r' for each column.
std::string align(const Table& table, std::string_view sides);

/// Four significant digits: enough to read, for an IoU as for an MSE.
std::string format_score(double value);

/// With its sign.
std::string format_change(double change);
std::string format_change(const Range& interval);

}  // namespace editgauge
