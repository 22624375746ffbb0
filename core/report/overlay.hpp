#pragma once

#include <editgauge/image.hpp>
#include <editgauge/json.hpp>
#include <editgauge/mask.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/pair_result.hpp"

namespace editgauge {

/// What to draw for the entries of a pair whose evidence looks alike.
struct Scene {
  struct Object {
    Box box;
    std::optional<EncodedMask> ref;
    std::optional<EncodedMask> edited;
  };

  [[nodiscard]] bool has_masks() const;

  std::vector<Object> objects;
  bool against_target = false;
  std::vector<std::size_t> entries;  ///< places among the evidence
};

/// `evidence` has a pair's line for each entry. An entry that kept no masks is drawn with the pair's own boxes.
std::vector<Scene> scenes_of(std::span<const Json> evidence, std::span<const Box> boxes, const Json& fingerprints);

/// In OpenCV's order of colours. The third shows where the masks differ or, without masks, where the pixels do.
struct Panels {
  cv::Mat3b ref;
  cv::Mat3b edited;
  cv::Mat3b difference;
};

/// The images are of `size`, which the panels scale to a longer side of `side`. A missing image is plain grey.
Panels draw_panels(const Scene& scene, const std::optional<Image>& ref, const std::optional<Image>& edited,
                   cv::Size size, int side);

/// The three side by side, under a title and over their captions.
cv::Mat3b draw_strip(const Scene& scene, const Panels& panels, const std::string& title);

/// The bytes of a file with this suffix, such as ".png".
std::string encode_picture(const cv::Mat3b& picture, const std::string& suffix);

}  // namespace editgauge
