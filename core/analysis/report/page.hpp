#pragma once

#include <editgauge/json.hpp>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

namespace editgauge {

/// One HTML file in the report's style. Users' text must be in `data` alone, of which `script` makes only text nodes.
std::string fill_page(std::string_view script, const Json& data);

/// A picture, for such a page to hold.
std::string data_url(const cv::Mat3b& panel);

}  // namespace editgauge
