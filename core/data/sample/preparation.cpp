#include "sample/preparation.hpp"

#include <opencv2/imgproc.hpp>

#include "results/pair_result.hpp"

namespace editgauge {
namespace {

cv::Mat moved_back(const cv::Mat& pixels, cv::Matx23d matrix, cv::InterpolationFlags filter, cv::BorderTypes border) {
  // OpenCV counts from a pixel's centre, and a Point from its corner.
  for (const int row : {0, 1}) matrix(row, 2) += (matrix(row, 0) + matrix(row, 1) - 1) / 2;
  cv::Mat moved;
  cv::warpAffine(pixels, moved, matrix, pixels.size(), filter | cv::WARP_INVERSE_MAP, border);
  return moved;
}

void move_edit_back(const cv::Matx23d& matrix, Sample& sample) {
  const cv::Mat covered = sample.covered ? sample.covered->pixels() : cv::Mat1b(sample.ref.size(), 255);
  sample.covered = Mask(moved_back(covered, matrix, cv::INTER_NEAREST, cv::BORDER_CONSTANT));
  // A model sees the whole picture. Any other filling would look like a change.
  const cv::Mat pixels = sample.ref.rgb().clone();
  moved_back(sample.edited.rgb(), matrix, cv::INTER_CUBIC, cv::BORDER_REPLICATE)
      .copyTo(pixels, sample.covered->pixels());
  sample.edited = Image::from_rgb(pixels);

  cv::Matx23d back;
  cv::invertAffineTransform(matrix, back);
  for (Box& box : sample.edited_boxes) {
    const cv::Vec2d first = back * cv::Vec3d(box.x1, box.y1, 1);
    const cv::Vec2d second = back * cv::Vec3d(box.x2, box.y2, 1);
    box = {first[0], first[1], second[0], second[1]};
  }
}

}  // namespace

Json to_json(const Preparation& preparation, const PreparerDeclaration& declared) {
  const auto& [objects, mask, text, matrix, null, facts] = preparation;
  Json record = facts.is_object() ? facts : Json::object();
  for (const char* own : {"objects", "mask", "text", "matrix", "null"}) record.erase(own);
  if (declared.gives_boxes) record["objects"] = Json::array();
  if (declared.gives_matrix) record["matrix"] = nullptr;
  for (const auto& [label, role, is_in_edit, box, score] : objects) {
    record["objects"].push_back({{"label", label},
                                 {"role", name_of(role)},
                                 {"image", is_in_edit ? "edited" : "ref"},
                                 {"box", to_json(box)},
                                 {"score", score}});
  }
  if (mask) record["mask"] = to_json(encode(*mask));
  if (Json fields = text.fields(); !fields.empty()) record["text"] = std::move(fields);
  if (matrix) {
    const cv::Matx23d& m = *matrix;
    record["matrix"] = {{m(0, 0), m(0, 1), m(0, 2)}, {m(1, 0), m(1, 1), m(1, 2)}};
  }
  if (null) record["null"] = to_json(*null);
  return record;
}

Preparation preparation_from(const Json& record) {
  Preparation found{.text = PairText::of(record.value("text", Json::object()))};
  for (const Json& object : record.value("objects", Json::array())) {
    found.objects.push_back({object.at("label"), named<Role>(object.at("role").get<std::string>()),
                             object.at("image") == "edited", box_from(object.at("box")), object.at("score")});
  }
  if (record.contains("mask")) found.mask = decode(mask_from(record.at("mask")));
  if (const Json rows = record.value("matrix", Json()); !rows.is_null())
    found.matrix.emplace(rows[0][0], rows[0][1], rows[0][2], rows[1][0], rows[1][1], rows[1][2]);
  if (record.contains("null")) found.null = null_from(record.at("null"));
  return found;
}

void apply(const std::string& key, const Json& record, Sample& sample) {
  const Preparation preparation = preparation_from(record);
  sample.prepared[key] = record;
  const bool has_mask = sample.mask.content || !sample.mask.failure.empty();
  if (sample.boxes.empty() && !has_mask) {
    sample.has_found_boxes |= record.contains("objects") && !preparation.null;
    for (const FoundObject& object : preparation.objects) {
      sample.boxes.push_back(object.box);
      sample.roles.push_back(object.role);
    }
  }
  if (preparation.mask && !has_mask) sample.set_mask(preparation.mask->resized(sample.ref.size()));

  Json text = preparation.text.fields();
  text.update(sample.text.fields());
  sample.text = PairText::of(text);

  if (preparation.matrix && *preparation.matrix != cv::Matx23d::eye()) move_edit_back(*preparation.matrix, sample);
}

}  // namespace editgauge
