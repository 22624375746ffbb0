#pragma once

#include <editgauge/evaluator.hpp>
#include <editgauge/json.hpp>
#include <editgauge/mask.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sample/request.hpp"

namespace editgauge {

/// As many as are numbered in a picture, and listed under it.
constexpr std::size_t most_boxes = 20;

/// What to draw for the entries of a pair whose evidence looks alike.
struct Scene {
  struct Object {
    Box box;
    std::optional<EncodedMask> ref;
    std::optional<EncodedMask> edited;
    std::optional<Box> crop;
  };

  [[nodiscard]] bool has_masks() const;
  /// Whether it gets a frame. In a crowd, frames about those that have a mask in both images would hide the others.
  [[nodiscard]] bool singles_out(std::size_t object) const;

  std::vector<Object> objects;
  std::vector<Box> edited_boxes;     ///< for the edit's panel, unless there are none
  View view;                         ///< its scope counts only without masks
  std::vector<std::size_t> entries;  ///< places among the evidence
};

/// There is a score for each column. An entry that kept no masks is drawn with the pair's own boxes.
std::vector<Scene> scenes_of(std::span<const Score> scores, std::span<const Column> columns, const Sample& sample,
                             const Json& fingerprints);

/// In OpenCV's order of colours. The third shows where the masks differ or, without masks, where the
/// pixels in scope do.
struct Panels {
  cv::Mat3b ref;
  cv::Mat3b edited;
  cv::Mat3b difference;
};

/// Stands for an image that cannot be shown.
Image grey_image(cv::Size size);

/// Each has a longer side of `side`.
Panels draw_panels(const Scene& scene, const Sample& sample, int side);

/// The three side by side, under a title and over their captions.
cv::Mat3b draw_strip(const Scene& scene, const Panels& panels, const std::string& title);

/// The bytes of a file with this suffix, such as ".png".
std::string encode_picture(const cv::Mat3b& picture, const std::string& suffix);

}  // namespace editgauge
