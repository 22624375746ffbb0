#include "dataset/side_boxes.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <map>
#include <set>

#include "dataset/row.hpp"
#include "image/header.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace editgauge {
namespace {

/// Each is a pair that has only its boxes, by its key and editor; or for COCO, by its image's name and no editor.
struct SideFile {
  std::map<std::pair<std::string, std::string>, Pair> rows;
  std::map<const Pair*, cv::Size> sizes;  ///< of the images, where COCO gives them
  bool is_coco = false;

  [[nodiscard]] const Pair* find(const std::string& name, const std::string& editor = "") const {
    const auto found = rows.find({name, editor});
    return found == rows.end() ? nullptr : &found->second;
  }

  [[nodiscard]] const Pair* boxes_for(const Pair& pair, const Dataset& dataset) const {
    if (!is_coco) {
      const Pair* own = find(pair.key, pair.editor.value_or(""));
      return own != nullptr ? own : find(pair.key);
    }
    // COCO's names start at any folder of the path.
    for (std::string path = dataset.locate(pair.ref); !path.empty();
         path.erase(0, std::min(path.find('/'), path.size() - 1) + 1)) {
      if (const Pair* found = find(path)) return found;
    }
    return nullptr;
  }
};

void read_coco(const Json& coco, const DatasetSettings& settings, SideFile& side) try {
  if (settings.box_format.value_or(BoxFormat::xyxy) != BoxFormat::xyxy ||
      settings.convention().units != BoxUnits::pixels)
    throw Error("COCO's boxes have their own convention; remove dataset.box_format and dataset.box_units");
  side.is_coco = true;
  std::map<std::string, Pair*> by_id;
  for (const Json& image : coco.at("images")) {
    const auto [row, is_new] = side.rows.try_emplace({image.at("file_name").get<std::string>(), ""});
    if (!is_new) throw Error("it lists the image {} twice; give all its annotations one id", row->first.first);
    by_id[to_text(image.at("id"))] = &row->second;
    const cv::Size size(image.value("width", 0), image.value("height", 0));
    if (!size.empty()) side.sizes[&row->second] = size;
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
    image->second->boxes.push_back({x, y, x + width, y + height});
    image->second->labels.push_back(categories[to_text(member_or_null(object, "category_id"))]);
    limits::boxes.enforce(image->second->boxes.size());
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
  const std::string text = read_text(settings.boxes);
  if (const Json coco = parse_lone_object(text); coco.contains("images") && coco.contains("annotations")) {
    read_coco(coco, settings, side);
    return side;
  }
  read_json_rows(text, name, [&](const Row& row) {
    Pair boxes = reader.read(row);
    if (boxes.key == fmt::format("line {}", row.line)) {
      throw Error(R"({}:{}: {}; write rows such as {{"key": "a", "coords": [[10, 20, 110, 220]]}})", name, row.line,
                  row.fault.empty() ? "the row has no key" : row.fault);
    }
    const auto [earlier, is_new] = side.rows.try_emplace({boxes.key, boxes.editor.value_or("")}, boxes);
    if (!is_new)
      throw Error("{}:{}: '{}' is already on line {}; put all its boxes in one row", name, row.line, boxes.key,
                  earlier->second.line);
  });
  return side;
}

/// Why the boxes are not in the reference's pixels; empty if they are, or if the pair will fail by itself.
std::string misfit(cv::Size declared, const std::filesystem::path& ref, const DatasetSettings& settings) try {
  const cv::Size size = read_header(ImageBytes(InputFile(ref)), settings.decoding.rendering).size;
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
  std::vector<const Pair*> left_out;
  std::set<const Pair*> used;
  for (Pair& pair : dataset.pairs) {
    const Pair* found = side.boxes_for(pair, dataset);
    if (found == nullptr) {
      left_out.push_back(&pair);
      continue;
    }
    pair.boxes = found->boxes;
    pair.edited_boxes = found->edited_boxes;
    pair.roles = found->roles;
    pair.labels = found->labels;
    pair.may_be_xywh = found->may_be_xywh;
    if (pair.malformed.empty()) pair.malformed = found->malformed;
    if (pair.malformed.empty() && side.sizes.contains(found))
      pair.malformed = misfit(side.sizes.at(found), dataset.locate(pair.ref), settings);
    used.insert(found);
  }
  // Such a pair would quietly take the row without an editor.
  const auto is_astray = [&](const auto& row) { return row.second.editor && !used.contains(&row.second); };
  if (const auto astray = std::ranges::find_if(side.rows, is_astray); astray != side.rows.end()) {
    reporter.warn(fmt::format("{}:{}: no pair has this key and the editor '{}'", settings.boxes.string(),
                              astray->second.line, astray->first.second));
  }
  if (left_out.empty()) return;
  const std::string example = side.is_coco ? fmt::format("the image '{}'", left_out.front()->ref)
                                           : fmt::format("the key '{}'", left_out.front()->key);
  if (left_out.size() == dataset.pairs.size())
    throw Error("{}: it has boxes for none of the pairs, such as {}; check its names", settings.boxes.string(),
                example);
  reporter.warn(fmt::format("{}: it has no boxes for {}, such as {}", settings.boxes.string(),
                            counted(left_out.size(), "pair"), example));
}

}  // namespace editgauge
