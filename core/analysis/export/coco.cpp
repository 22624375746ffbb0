#include <algorithm>
#include <editgauge/error.hpp>

#include "export/formats.hpp"
#include "image/header.hpp"
#include "sample/sample.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// A mask that was not chosen among candidates is no segmentation, so it is taken only if it is asked for.
bool has_masks(const Json& evidence, const std::string& entry) {
  if (!entry.empty() && evidence.at("entry") != entry) return false;
  return std::ranges::any_of(evidence.at("boxes"), [&](const Json& box) {
    return entry.empty() ? box.value("edited", Json()).contains("scores")
                         : box.contains("ref") || box.contains("edited");
  });
}

/// As evidence has them, for a pair whose entries kept no masks.
Json bare_boxes(const StoredPair& pair) {
  const auto corners = [](const Box& box) { return Json{box.x1, box.y1, box.x2, box.y2}; };
  Json boxes = Json::array();
  for (const Box& box : pair.boxes) {
    Json record{{"box", corners(box)}};
    if (pair.edited_boxes.size() == pair.boxes.size()) record["edited_box"] = corners(pair.edited_boxes[boxes.size()]);
    boxes.push_back(std::move(record));
  }
  return boxes;
}

class CocoFile {
 public:
  void add(const StoredPair& pair, const Json& boxes, Rendering rendering) {
    rendering_ = rendering;
    for (const Json& box : boxes) {
      add_object(pair, "ref", box.at("box"), box);
      add_object(pair, "edited", box.value("edited_box", box.at("box")), box);
    }
    image_of(pair, "ref");
    image_of(pair, "edited");
  }

  [[nodiscard]] Json json() const {
    return {{"info", {{"description", "Boxes and predicted masks, from editgauge"}}},
            {"licenses", Json::array()},
            {"categories", {{{"id", 1}, {"name", "reference"}}, {{"id", 2}, {"name", "edit"}}}},
            {"images", images_},
            {"annotations", annotations_}};
  }

 private:
  const Json& image_of(const StoredPair& pair, std::string_view side) {
    const std::string path = (side == "ref" ? pair.ref : pair.edited).path;
    const auto [known, is_new] = places_.try_emplace(path, images_.size());
    if (is_new) {
      cv::Size size = side == "ref" ? pair.size : pair.edited_size;
      // The run has the size that it was scored at, which under a suite's framing is not always the file's.
      if (pair.framing != Framing::reference) size = read_header(ImageBytes(InputFile(path)), rendering_).size;
      images_.push_back(
          {{"id", images_.size() + 1}, {"file_name", path}, {"width", size.width}, {"height", size.height}});
    }
    return images_[known->second];
  }

  /// In the image's own pixels, where the evidence is in the reference's.
  void add_object(const StoredPair& pair, const std::string& side, const Json& corners, const Json& evidence) {
    const Json& image = image_of(pair, side);
    const cv::Size size(image.at("width"), image.at("height"));
    const cv::Rect frame = side == "ref" ? cv::Rect({}, size) : result_in(size, pair.framing, pair.size);
    const Box box = boxes_from(Json::array({corners})).front().rescaled(pair.size, frame.size());
    if (box.defect(frame.size())) return;
    // The edits of one reference each repeat its objects.
    if (!seen_.insert(to_text({image.at("id"), side, corners})).second) return;

    const double width = box.x2 - box.x1;
    const double height = box.y2 - box.y1;
    Json object{{"id", annotations_.size() + 1},
                {"image_id", image.at("id")},
                {"category_id", side == "ref" ? 1 : 2},
                {"bbox", {frame.x + box.x1, frame.y + box.y1, width, height}},
                {"area", width * height},
                {"iscrowd", 0},
                {"segmentation", Json::array()}};
    if (evidence.contains(side)) {
      const cv::Mat1b pixels(size, 0);
      decode(mask_from(evidence.at(side).at("mask"))).resized(frame.size()).pixels().copyTo(pixels(frame));
      const EncodedMask mask = encode(Mask(pixels));
      object["segmentation"] = to_json(mask);
      object["area"] = mask.area;
    }
    if (side == "edited") {
      object["attributes"] = {{"key", pair.key}, {"editor", pair.editor}};
      if (const Json value = evidence.value("value", Json()); value.is_number()) object["attributes"]["value"] = value;
    }
    annotations_.push_back(std::move(object));
  }

  Rendering rendering_ = Rendering::displayed;  ///< of the pair that is being added
  std::vector<Json> images_;
  std::vector<Json> annotations_;
  std::map<std::string, std::size_t> places_;
  std::set<std::string> seen_;
};

}  // namespace

std::string as_coco(const Roster& roster, const std::string& entry) {
  std::vector<std::string> names;
  for (const Column& column : roster.columns) names.push_back(column.name);
  if (!entry.empty() && std::ranges::count(names, entry) == 0)
    throw Error("--entry: the run has no entry '{}'. {}", entry, suggest(entry, names));

  std::map<const StoredRun*, std::set<std::size_t>> wanted;
  for (const auto& [run, index] : roster.listings) {
    if (run->pairs[index].was_decoded) wanted[run].insert(index);
  }
  CocoFile coco;
  for (const auto& [run, indices] : wanted) {
    for (const auto& [index, lines] : run->evidence(indices)) {
      const auto chosen = std::ranges::find_if(lines, [&](const Json& line) { return has_masks(line, entry); });
      coco.add(run->pairs[index], chosen != lines.end() ? chosen->at("boxes") : bare_boxes(run->pairs[index]), run->decoding().value_or(Decoding()).rendering);
    }
  }
  return to_text(coco.json()) + '\n';
}

}  // namespace editgauge
