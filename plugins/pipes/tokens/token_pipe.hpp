#pragma once

#include <editgauge/embedder.hpp>
#include <editgauge/pipe.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>
#include <optional>

#include "common/middle.hpp"
#include "common/models.hpp"

namespace editgauge::tokens {

/// What the pipes on a vision transformer share: the model, and SAM if `init_config.sam` names one.
class TokenPipe : public Pipe {
 public:
  TokenPipe(const Options& options, Context& context);

  /// `init_config`, with this back end by default.
  static std::vector<Option> declared_options(const char* backend);
  /// The metric that subjects_alike() computes.
  static Metric subject_metric(const char* name);
  /// For patches_in_scope().
  static Option threshold_option();

 protected:
  [[nodiscard]] int input_side() const { return embedder_->input().side; }
  [[nodiscard]] ImageTokens tokens_of(const Image& image) const {
    return embedder_->tokens(*embedder_.embedding(image));
  }

  /// Those rows of `patches`. The scope is stretched to the model's input.
  [[nodiscard]] cv::Mat1f patches_in_scope(const Request& request, const cv::Mat1f& patches) const;

  /// The mean over the boxes of the cosine between the class tokens of SAM's object alone in each image.
  [[nodiscard]] Score subjects_alike(const Request& request) const;

 private:
  [[nodiscard]] cv::Mat1f subject_token(const Image& image, const Box& box, const MaskEvidence& found,
                                        const cv::Vec3b& background) const;

  ModelHandle<Embedder> embedder_;
  std::optional<SamSegmentationMixin> sam_;
};

}  // namespace editgauge::tokens
