#include "report/exhibit.hpp"

#include <fmt/ranges.h>

#include "report/page.hpp"
#include "sample/loader.hpp"
#include "sample/preparation.hpp"

namespace editgauge {
namespace {

/// Nothing if the pair has no such file. Grey if it is no longer the one that was scored.
Attachment<ImageSource> as_scored(const FileRecord& record, cv::Size size, const Readers& readers,
                                  std::set<std::string>& caveats) {
  if (!record.sha256.empty() && !record.runs) {
    try {
      auto file = std::make_shared<const ImageFile>(readers.open(record.path, record.path));
      if (file->sha256 == record.sha256) return {file};
      caveats.insert(fmt::format("{}: it has changed since it was scored", file->name));
    } catch (const Error& fault) {
      caveats.insert(fault.what());
    }
  }
  if (record.path.empty()) return {};
  return {Raster{grey_image(size).rgb()}};
}

Sample sample_as_scored(const StoredPair& stored, Decoding decoding, const Readers& readers,
                        std::set<std::string>& caveats) {
  const auto source_of = [&](const FileRecord& record) { return as_scored(record, stored.size, readers, caveats); };
  PairImages images{source_of(stored.ref), source_of(stored.was_decoded ? stored.edited : FileRecord{"unusable"}),
                    source_of(stored.mask), source_of(stored.target)};
  if (images.mask.content && std::holds_alternative<Raster>(*images.mask.content))
    images.mask = {.failure = "it is gone"};

  decoding.mask_region = stored.mask_region;
  const Dataset dataset{.decoding = decoding};
  const Pair pair{.roles = stored.roles, .suite = SuiteFacts{stored.framing}};
  PairResult result{.pair = &pair, .mask = stored.mask};
  Sample sample = Loader(dataset).decode(images, result);
  sample.boxes = stored.boxes;
  sample.edited_boxes = stored.edited_boxes;
  for (const auto& [key, findings] : stored.prepared.items()) apply(key, findings, sample);
  return sample;
}

}  // namespace

Exhibit exhibit(const Listing& listing, std::span<const Score> scores, std::span<const Column> columns, int side,
                const Readers& readers) {
  const StoredPair& pair = listing.pair();
  if (pair.size.empty()) return {};
  std::set<std::string> caveats;
  const Sample sample =
      sample_as_scored(pair, listing.run->decoding().value_or(Decoding{Rendering::upright}), readers, caveats);

  Exhibit drawn;
  for (Scene& scene : scenes_of(scores, columns, sample, listing.run->summary.at("fingerprint"))) {
    const Panels panels = draw_panels(scene, sample, side);
    drawn.views.push_back(
        {std::move(scene), {data_url(panels.ref), data_url(panels.edited), data_url(panels.difference)}});
  }
  drawn.caveat = fmt::format("{}", fmt::join(caveats, "; "));
  return drawn;
}

}  // namespace editgauge
