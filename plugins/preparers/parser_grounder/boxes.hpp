#pragma once

#include <editgauge/preparer.hpp>
#include <span>

namespace editgauge::parser_grounder {

/// How a family of models writes a box.
struct Convention {
  std::string_view name;
  const char* field;
  const char* example;  ///< of that field, for the prompt
  bool is_y_first = false;
  bool is_in_pixels = false;  ///< of the image that the model saw; otherwise it counts thousandths

  /// The size at which to send an image, so that the server does not resize it again.
  [[nodiscard]] cv::Size size_to_send(cv::Size image, int longest_side) const;
  [[nodiscard]] Json schema(std::span<const std::string> labels) const;

  /// In the pixels of `image`. Throws if the reply is no list of such boxes, or has a label that was not asked for.
  [[nodiscard]] std::vector<FoundObject> objects_in(const Json& reply, std::span<const std::string> labels,
                                                    cv::Size sent, cv::Size image) const;
};

inline constexpr std::array conventions{
    Convention{"qwen3-vl", "bbox_2d", R"("bbox_2d": [x1, y1, x2, y2])"},
    Convention{
        .name = "qwen2.5-vl", .field = "bbox_2d", .example = R"("bbox_2d": [x1, y1, x2, y2])", .is_in_pixels = true},
    Convention{.name = "gemini", .field = "box_2d", .example = R"("box_2d": [y1, x1, y2, x2])", .is_y_first = true}};

}  // namespace editgauge::parser_grounder
