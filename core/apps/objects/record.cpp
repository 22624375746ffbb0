#include "objects/record.hpp"

#include <algorithm>
#include <editgauge/error.hpp>

#include "objects/answer_store.hpp"
#include "objects/config.hpp"
#include "support/files.hpp"
#include "support/json_text.hpp"
#include "support/system.hpp"

namespace editgauge::objects {
namespace {

namespace fs = std::filesystem;

/// Has `take` read the file's JSON, and blames the file for whatever goes wrong.
template <class Take>
void read_part(const fs::path& file, Take take) {
  const std::string text = read_file(file);
  Json version;
  try {
    const Json json = parse_json(text);
    version = json.at("format_version");
    if (version == format_version) return take(json);
  } catch (...) {
    throw Error("{}: it is damaged, or not from `editgauge objects` ({}); correct or restore it, or use another folder",
                file.string(), describe_current_exception());
  }
  throw Error("{}: its format is version {}, and this editgauge reads {}; upgrade editgauge", file.string(),
              version.dump(), format_version);
}

}  // namespace

std::optional<Record> Record::read(const fs::path& folder) {
  if (!is_present(folder / search_name)) return std::nullopt;
  Record record;
  read_part(folder / search_name, [&](const Json& search) {
    const Json& image = search.at("image");
    record = {image.at("file"), image.at("sha256"), image.at("pixels_sha256"), search.at("model"),
              search.at("options")};
    for (const Json& id : search.at("ids")) record.ids.emplace(id, record.ids.size() + 1);
    record.options = stored_search(record.options, folder / search_name).json();
    read_search(Options(record.options));
  });
  if (!is_present(folder / review_name)) return record;
  read_part(folder / review_name, [&](const Json& review) {
    if (const Json& crop = review.at("sheet_crop"); !crop.is_null())
      record.sheet_crop = std::clamp(crop.get<int>(), least_crop, greatest_crop);
    for (const Json& seen : review.at("observations")) {
      const Json& point = seen.at("point");
      record.observations.push_back(
          {seen.at("sheet"), seen.at("kind"), point.at(0), point.at(1), seen.at("note"), seen.at("label")});
    }
    for (const Json& made : review.at("decisions")) {
      record.decisions.push_back({made.at("proposal"), made.at("label"), made.at("reason"), made.at("mask_sha256"),
                                  PackedMask::of(packed_mask_from(made.at("mask")).unpacked())});
    }
  });
  return record;
}

Json Record::search_json() const {
  std::vector<std::string> by_id(ids.size());
  for (const auto& [candidate, id] : ids) by_id[id - 1] = candidate;
  return {{"format_version", format_version},
          {"image", {{"file", image_file}, {"sha256", image_sha256}, {"pixels_sha256", pixels_sha256}}},
          {"model", model},
          {"options", options},
          {"ids", by_id}};
}

Json Record::review_json() const {
  Json review{{"format_version", format_version},
              {"sheet_crop", sheet_crop ? Json(*sheet_crop) : Json()},
              {"observations", Json::array()},
              {"decisions", Json::array()}};
  for (const auto& [sheet, kind, x, y, note, label] : observations)
    review["observations"].push_back(
        {{"sheet", sheet}, {"kind", kind}, {"point", {x, y}}, {"note", note}, {"label", label}});
  for (const auto& [proposal, label, reason, mask_sha256, mask] : decisions) {
    review["decisions"].push_back({{"action", "remove"},
                                   {"proposal", proposal},
                                   {"label", label},
                                   {"reason", reason},
                                   {"mask_sha256", mask_sha256},
                                   {"mask", to_json(mask)}});
  }
  return review;
}

}  // namespace editgauge::objects
