#include "dataset/side_boxes.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <map>

#include "dataset/row.hpp"
#include "support/first_places.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// Each is a pair that has only its boxes, by its key and editor; or for COCO, by its image's name and no editor.
struct SideFile {
  /// Gives the place of an earlier row with its key and editor, if there is one.
  std::optional<std::size_t> add(const Pair& row) {
    const std::size_t first = places.add(row.key + '\0' + row.editor.value_or(""), rows.size());
    if (first != rows.size()) return first;
    rows.push_back(row);
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> place_for(const Pair& pair, const Dataset& dataset) const {
    if (!is_coco) {
      const auto own = places.find(pair.key + '\0' + pair.editor.value_or(""));
      return own ? own : places.find(pair.key + '\0');
    }
    // COCO's names start at any folder of the path.
    for (std::string path = dataset.locate(pair.ref); !path.empty();
         path.erase(0, std::min(path.find('/'), path.size() - 1) + 1)) {
      if (const auto found = places.find(path + '\0')) return found;
    }
    return std::nullopt;
  }

  PairList rows;
  FirstPlaces places;
  std::vector<cv::Size> sizes;  ///< of COCO's images; empty where it gives none
  bool is_coco = false;
};

void read_coco(const Json& coco, const DatasetSettings& settings, SideFile& side) try {
  if (settings.box_format.value_or(BoxFormat::xyxy) != BoxFormat::xyxy ||
      settings.convention().units != BoxUnits::pixels)
    throw Error("COCO's boxes have their own convention; remove dataset.box_format and dataset.box_units");
  side.is_coco = true;
  std::vector<Pair> images;
  std::map<std::string, std::size_t> by_id;
  for (const Json& image : coco.at("images")) {
    by_id[to_text(image.at("id"))] = images.size();
    images.push_back({.key = image.at("file_name")});
    side.sizes.emplace_back(image.value("width", 0), image.value("height", 0));
  }
  std::map<std::string, std::string> categories;
  for (const Json& category : coco.value("categories", Json::array()))
    categories[to_text(member_or_null(category, "id"))] = category.value("name", "");
  for (const Json& object : coco.at("annotations")) {
    if (const Json crowd = object.value("iscrowd", Json()); crowd == 1 || crowd == true) continue;
    const auto image = by_id.find(to_text(object.at("image_id")));
    if (image == by_id.end())
      throw Error("an annotation is of the image {}, which is not listed", to_text(object.at("image_id")));
    const auto [x, y, width, height] = object.at("bbox").get<WrittenBox>();
    Pair& row = images[image->second];
    row.boxes.push_back({x, y, x + width, y + height});
    row.labels.push_back(categories[to_text(member_or_null(object, "category_id"))]);
    limits::boxes.enforce(row.boxes.size());
  }
  for (const Pair& row : images) {
    if (side.add(row)) throw Error("it lists the image {} twice; give all its annotations one id", row.key);
  }
} catch (const Json::exception& fault) {
  throw Error(
      "{}: it is no sound COCO file ({}); each image needs id and file_name, and each annotation image_id and bbox",
      settings.boxes.string(), fault.what());
} catch (const Error& fault) {
  throw Error("{}: {}", settings.boxes.string(), fault.what());
}

SideFile read_side_file(const DatasetSettings& settings, Reporter& reporter) {
  const std::string name = settings.boxes.string();
  RowReader reader(settings.boxes.filename().string(),
                   {.needs_edited = false, .declared_format = settings.box_format, .needs_ref = false}, reporter);
  SideFile side;
  TextReader text(settings.boxes);
  if (const Json coco = parse_lone_object(text); coco.contains("images") && coco.contains("annotations")) {
    read_coco(coco, settings, side);
    return side;
  }
  read_json_rows(text, [&](const Row& row) {
    const Pair boxes = reader.read(row);
    if (boxes.key == fmt::format("line {}", row.line)) {
      throw Error(R"({}:{}: {}; write rows such as {{"key": "a", "coords": [[10, 20, 110, 220]]}})", name, row.line,
                  row.fault.empty() ? "the row has no key" : row.fault);
    }
    if (const auto earlier = side.add(boxes))
      throw Error("{}:{}: '{}' is already on line {}; put all its boxes in one row", name, row.line, boxes.key,
                  side.rows[*earlier].line);
  });
  return side;
}

/// Why the boxes are not in the reference's pixels; empty if they are, or if the pair will fail by itself.
std::string misfit(cv::Size declared, const std::filesystem::path& ref, const DatasetSettings& settings) try {
  const cv::Size size = settings.readers.header(ref, settings.decoding.rendering).size;
  if (size == declared) return "";
  return fmt::format("{}: its boxes are for {}x{} pixels, and the reference has {}x{}; scale them to that",
                     settings.boxes.filename().string(), declared.width, declared.height, size.width, size.height);
} catch (const Error&) {
  return "";
}

}  // namespace

void add_side_boxes(const DatasetSettings& settings, Dataset& dataset, Reporter& reporter) {
  const SideFile side = read_side_file(settings, reporter);
  dataset.convention.is_declared |= side.is_coco;
  PairList left_out;
  std::vector<bool> is_used(side.rows.size());
  for (const PairList earlier = std::exchange(dataset.pairs, {}); Pair pair : earlier) {
    if (const auto place = side.place_for(pair, dataset)) {
      const Pair found = side.rows[*place];
      pair.boxes = found.boxes;
      pair.edited_boxes = found.edited_boxes;
      pair.roles = found.roles;
      pair.labels = found.labels;
      pair.may_be_xywh = found.may_be_xywh;
      if (pair.malformed.empty()) pair.malformed = found.malformed;
      if (pair.malformed.empty() && side.is_coco && !side.sizes[*place].empty())
        pair.malformed = misfit(side.sizes[*place], dataset.locate(pair.ref), settings);
      is_used[*place] = true;
    } else {
      left_out.push_back(pair);
    }
    dataset.pairs.push_back(pair);
  }
  // Such a pair would quietly take the row without an editor.
  for (std::size_t place = 0; const Pair& row : side.rows) {
    if (is_used[place++] || !row.editor) continue;
    reporter.warn(
        fmt::format("{}:{}: no pair has this key and the editor '{}'", settings.boxes.string(), row.line, *row.editor));
    break;
  }
  if (left_out.empty()) return;
  const std::string example =
      side.is_coco ? fmt::format("the image '{}'", left_out[0].ref) : fmt::format("the key '{}'", left_out[0].key);
  if (left_out.size() == dataset.pairs.size())
    throw Error("{}: it has boxes for none of the pairs, such as {}; check its names", settings.boxes.string(),
                example);
  reporter.warn(fmt::format("{}: it has no boxes for {}, such as {}", settings.boxes.string(),
                            counted(left_out.size(), "pair"), example));
}

}  // namespace editgauge
