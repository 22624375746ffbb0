#pragma once

#include <cstdint>
#include <editgauge/model.hpp>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

/// The interface of back ends that put images and texts into one space, such as SigLIP 2. A vector is a row, and is not
/// normalised.
class ImageTextModel : public ImageEncoder {
 public:
  static constexpr std::string_view interface_name = "image_text";

  [[nodiscard]] virtual cv::Mat1f image_vector(const Embedding& image) const = 0;
  [[nodiscard]] virtual cv::Mat1f text_vectors(std::span<const std::string> texts) const = 0;

  /// What the text tower sees of a text, with its padding. A long text is cut.
  [[nodiscard]] virtual std::vector<std::int64_t> token_ids(const std::string& text) const = 0;

  /// The model's estimate that a text describes an image, from their vectors' cosine.
  [[nodiscard]] virtual double match_probability(double cosine) const = 0;
};

}  // namespace editgauge
