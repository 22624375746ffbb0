#include "report/page.hpp"

#include <fmt/format.h>

#include "report/overlay.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr const char* page =
#include "report.html.inc"
    ;
constexpr const char* style =
#include "report.css.inc"
    ;

}  // namespace

std::string fill_page(std::string_view script, const Json& data) {
  return fmt::format(fmt::runtime(page), fmt::arg("style", style), fmt::arg("script", script),
                     fmt::arg("data", to_script_text(data)));
}

std::string data_url(const cv::Mat3b& panel) {
  return "data:image/webp;base64," + base64(encode_picture(panel, ".webp"));
}

}  // namespace editgauge
