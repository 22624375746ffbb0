#pragma once

#include <cstddef>
#include <editgauge/detector.hpp>
#include <editgauge/geometry.hpp>
#include <editgauge/mask.hpp>
#include <editgauge/model.hpp>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

struct Click {
  Point point{};
  bool positive = true;  ///< on the object, rather than beside it
};

/// Points at one object, in the image's own pixels. Its parts may be combined.
struct Prompt {
  std::optional<Box> box{};
  std::vector<Click> clicks{};
  cv::Mat1f earlier_logits{};  ///< a candidate's, to refine it
  std::string text{};          ///< by itself it asks for every such object, a candidate each, and there may be none
  bool one_mask = false;       ///< the prompt is not ambiguous, so one candidate will do

  /// Says that no logits are wanted, only the masks of the candidates whose score is within this of the best one's.
  /// A back end may then finish those on its device, and leave the logits there.
  std::optional<float> masks_within{};

  float least_score = even_odds;  ///< for text: a candidate with a lower score may be left out
};

struct Candidate {
  float score = 0;             ///< the model's own estimate of its IoU with the object; for text, see even_odds
  cv::Mat1f logits{};          ///< at the model's resolution; positive inside
  std::optional<Mask> mask{};  ///< in place of the logits; see Prompt::masks_within
  std::optional<Box> box{};    ///< for text: where the object was detected, if the model says
};

/// About the pixels' centres, and without antialiasing.
cv::Mat1f stretch_bilinear(const cv::Mat1f& logits, cv::Size size);

/// How little a mask changes with its threshold: its area above a logit of 1, over that above -1.
double stability(const cv::Mat1f& logits);

/// The answer to one prompt. Masks are made on demand: at full size they are many times larger than their logits.
struct Segmentation {
  std::vector<Candidate> candidates{};
  std::string failure{};  ///< why there are no candidates
  cv::Size image_size{};
  /// Takes a candidate's logits to the image's size.
  std::function<cv::Mat1f(const cv::Mat1f&, cv::Size)> stretch = stretch_bilinear;

  explicit operator bool() const { return !candidates.empty(); }

  /// The index of the highest score; the first of any ties.
  [[nodiscard]] std::size_t best() const;
  [[nodiscard]] std::vector<float> scores() const;
  /// One for each of the image's pixels.
  [[nodiscard]] cv::Mat1f full_logits(std::size_t candidate) const;
  /// Where those are above zero.
  [[nodiscard]] Mask mask(std::size_t candidate) const;
  [[nodiscard]] Mask best_mask() const { return mask(best()); }
};

/// Which prompts and queries a segmenter understands.
struct SegmenterAbilities {
  bool boxes = false;
  bool clicks = false;
  bool earlier_logits = false;
  bool text = false;
  bool features = false;
};

/// The interface of segmentation back ends. Pipes use it through SamSegmentationMixin.
class Segmenter : public ImageEncoder {
 public:
  static constexpr std::string_view interface_name = "segmenter";

  [[nodiscard]] virtual SegmenterAbilities abilities() const = 0;

  /// One answer for each prompt, in order, and none depends on the other prompts.
  [[nodiscard]] virtual std::vector<Segmentation> segment(const Embedding& image,
                                                          std::span<const Prompt> prompts) const = 0;

  /// The image's feature map, as floats of shape [rows, columns, channels], which spans the image. Empty without that
  /// ability.
  [[nodiscard]] virtual cv::Mat features(const Embedding& /*image*/) const { return {}; }
};

}  // namespace editgauge
