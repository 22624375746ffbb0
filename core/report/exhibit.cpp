#include "report/exhibit.hpp"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include "image/decode.hpp"
#include "image/resize.hpp"
#include "support/system.hpp"

namespace editgauge {
namespace {

std::string data_url(const cv::Mat3b& panel) {
  const std::string bytes = encode_picture(panel, ".webp");
  std::vector<unsigned char> digits(4 * (bytes.size() / 3 + 1) + 1);
  const int length = EVP_EncodeBlock(digits.data(), reinterpret_cast<const unsigned char*>(bytes.data()),
                                     static_cast<int>(bytes.size()));
  return "data:image/webp;base64," + std::string(digits.begin(), digits.begin() + length);
}

std::optional<Image> image_as_scored(const FileRecord& record, cv::Size size, std::set<std::string>& caveats) {
  if (record.sha256.empty()) return std::nullopt;  // The pair's null says why.
  try {
    const ImageFile file(record.path, record.path.string());
    if (file.sha256 == record.sha256) return resize_like_pillow(decode_image(file).image, size);
    caveats.insert(fmt::format("{}: it has changed since it was scored", file.name));
  } catch (...) {
    caveats.insert(describe_current_exception());
  }
  return std::nullopt;
}

}  // namespace

Exhibit exhibit(const Listing& listing, std::span<const Json> evidence, int side) {
  const StoredPair& pair = listing.pair();
  if (pair.size.empty()) return {};
  std::set<std::string> caveats;
  const std::optional<Image> ref = image_as_scored(pair.ref, pair.size, caveats);
  const std::optional<Image> edited =
      pair.was_decoded ? image_as_scored(pair.edited, pair.size, caveats) : std::nullopt;

  Exhibit drawn;
  for (Scene& scene : scenes_of(evidence, pair.boxes, listing.run->summary.at("fingerprint"))) {
    const std::optional<Image> first = scene.against_target ? image_as_scored(pair.target, pair.size, caveats) : ref;
    const Panels panels = draw_panels(scene, first, edited, pair.size, side);
    drawn.views.push_back(
        {std::move(scene), {data_url(panels.ref), data_url(panels.edited), data_url(panels.difference)}});
  }
  drawn.caveat = fmt::format("{}", fmt::join(caveats, "; "));
  return drawn;
}

}  // namespace editgauge
