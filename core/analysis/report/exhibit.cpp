#include "report/exhibit.hpp"

#include <fmt/ranges.h>

#include "image/decode.hpp"
#include "image/mask_image.hpp"
#include "report/page.hpp"

namespace editgauge {
namespace {

std::optional<ImageFile> file_as_scored(const FileRecord& record, std::set<std::string>& caveats) {
  if (record.sha256.empty()) return std::nullopt;  // The pair has none, or its null says why.
  try {
    ImageFile file(record.path, record.path.string());
    if (file.sha256 == record.sha256) return file;
    caveats.insert(fmt::format("{}: it has changed since it was scored", file.name));
  } catch (const Error& fault) {
    caveats.insert(fault.what());
  }
  return std::nullopt;
}

Sample sample_as_scored(const StoredPair& pair, const Decoding& decoding, std::set<std::string>& caveats) {
  const auto image_of = [&](const FileRecord& record, Framing framing = Framing::reference) {
    const auto file = file_as_scored(record, caveats);
    return file ? framed_edit(decode_image(*file, decoding).image, framing, pair.size).resized(pair.size) : grey_image(pair.size);
  };
  Sample sample(image_of(pair.ref), pair.was_decoded ? image_of(pair.edited, pair.framing) : grey_image(pair.size));
  sample.boxes = pair.boxes;
  sample.edited_boxes = pair.edited_boxes;
  sample.roles = pair.roles;
  if (!pair.target.path.empty()) try_to(sample.target, [&] { sample.target.content = image_of(pair.target); });
  if (pair.mask.runs) sample.mask.content = decode(*pair.mask.runs).resized(pair.size);
  if (!pair.mask.path.empty())
    try_to(sample.mask,
           [&] { sample.mask.content = decode_mask(file_as_scored(pair.mask, caveats).value(), sample.ref, decoding).mask; });
  return sample;
}

}  // namespace

Exhibit exhibit(const Listing& listing, std::span<const Json> evidence, int side) {
  const StoredPair& pair = listing.pair();
  if (pair.size.empty()) return {};
  std::set<std::string> caveats;
  Decoding decoding = listing.run->decoding().value_or(Decoding{Rendering::upright});
  decoding.mask_region = pair.mask_region;
  const Sample sample = sample_as_scored(pair, decoding, caveats);

  Exhibit drawn;
  for (Scene& scene : scenes_of(evidence, sample, listing.run->summary.at("fingerprint"))) {
    const Panels panels = draw_panels(scene, sample, side);
    drawn.views.push_back(
        {std::move(scene), {data_url(panels.ref), data_url(panels.edited), data_url(panels.difference)}});
  }
  drawn.caveat = fmt::format("{}", fmt::join(caveats, "; "));
  return drawn;
}

}  // namespace editgauge
