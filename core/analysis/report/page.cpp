#include "report/page.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include "report/overlay.hpp"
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
  const std::string bytes = encode_picture(panel, ".webp");
  std::vector<unsigned char> digits(4 * (bytes.size() / 3 + 1) + 1);
  const int length = EVP_EncodeBlock(digits.data(), reinterpret_cast<const unsigned char*>(bytes.data()),
                                     static_cast<int>(bytes.size()));
  return "data:image/webp;base64," + std::string(digits.begin(), digits.begin() + length);
}

}  // namespace editgauge
