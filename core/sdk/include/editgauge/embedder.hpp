#pragma once

#include <editgauge/model.hpp>
#include <opencv2/core/mat.hpp>
#include <string_view>

namespace editgauge {

/// What a vision transformer makes of an image, as its last hidden state has it. Each token is a row.
struct ImageTokens {
  cv::Mat1f class_token{};
  cv::Mat1f patches{};    ///< row by row, without registers
  cv::Mat1f projected{};  ///< the class token in the space shared with text; empty if the model has none
};

struct EmbedderInput {
  int side = 0;  ///< `encode` stretches an image to this square, by antialiased bilinear interpolation
  int patch_side = 0;
};

/// The interface of back ends that turn an image into tokens, such as DINO and CLIP.
class Embedder : public ImageEncoder {
 public:
  static constexpr std::string_view interface_name = "embedder";

  [[nodiscard]] virtual EmbedderInput input() const = 0;
  [[nodiscard]] virtual ImageTokens tokens(const Embedding& image) const = 0;
};

}  // namespace editgauge
