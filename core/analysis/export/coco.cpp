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
bool has_masks(const Score& score, bool is_asked_for) {
  return std::ranges::any_of(score.evidence.boxes, [&](const BoxEvidence& box) {
    return is_asked_for ? box.ref || box.edited : box.edited && !box.edited->scores.empty();
  });
}

/// Of that entry, or with none named of the first that segments the edit; or else the pair's bare boxes.
std::vector<BoxEvidence> objects_of(const StoredPair& pair, const std::vector<Score>& scores,
                                    std::optional<std::size_t> entry) {
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (entry.value_or(i) == i && has_masks(scores[i], entry.has_value())) return scores[i].evidence.boxes;
  }
  std::vector<BoxEvidence> boxes;
  for (const Box& box : pair.boxes) {
    const bool has_moved = pair.edited_boxes.size() == pair.boxes.size();
    boxes.push_back({.box = box, .edited_box = has_moved ? pair.edited_boxes[boxes.size()] : box});
  }
  return boxes;
}

class CocoFile {
 public:
  void add(const StoredPair& pair, const std::vector<BoxEvidence>& boxes, Rendering rendering) {
    rendering_ = rendering;
    for (const BoxEvidence& box : boxes) {
      add_object(pair, "ref", box.box, box);
      add_object(pair, "edited", box.edited_box.value_or(box.box), box);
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
  void add_object(const StoredPair& pair, const std::string& side, const Box& corners, const BoxEvidence& evidence) {
    const Json& image = image_of(pair, side);
    const cv::Size size(image.at("width"), image.at("height"));
    const cv::Rect frame = side == "ref" ? cv::Rect({}, size) : result_in(size, pair.framing, pair.size);
    const Box box = corners.rescaled(pair.size, frame.size());
    if (box.defect(frame.size())) return;
    // The edits of one reference each repeat its objects.
    if (!seen_.insert(to_text({image.at("id"), side, to_json(corners)})).second) return;

    const double width = box.x2 - box.x1;
    const double height = box.y2 - box.y1;
    Json object{{"id", annotations_.size() + 1},
                {"image_id", image.at("id")},
                {"category_id", side == "ref" ? 1 : 2},
                {"bbox", {frame.x + box.x1, frame.y + box.y1, width, height}},
                {"area", width * height},
                {"iscrowd", 0},
                {"segmentation", Json::array()}};
    if (const auto& found = side == "ref" ? evidence.ref : evidence.edited) {
      const cv::Mat1b pixels(size, 0);
      decode(found->mask).resized(frame.size()).pixels().copyTo(pixels(frame));
      const EncodedMask mask = encode(Mask(pixels));
      object["segmentation"] = to_json(mask);
      object["area"] = mask.area;
    }
    if (side == "edited") {
      object["attributes"] = {{"key", pair.key}, {"editor", pair.editor}};
      if (evidence.value) object["attributes"]["value"] = *evidence.value;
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
    const Rendering rendering = run->decoding().value_or(Decoding()).rendering;
    for (const auto& [index, scores] : run->evidence(indices))
      coco.add(run->pairs[index], objects_of(run->pairs[index], scores, run->column(entry)), rendering);
  }
  return to_text(coco.json()) + '\n';
}

}  // namespace editgauge
