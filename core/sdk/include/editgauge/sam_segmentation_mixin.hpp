#pragma once

#include <cstdint>
#include <editgauge/context.hpp>
#include <editgauge/score.hpp>
#include <editgauge/segmenter.hpp>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace editgauge {

/// The best of a box's candidates, or why there is none.
struct BestMask {
  std::optional<MaskEvidence> found{};
  std::string failure{};
  std::vector<MaskEvidence> near_ties{};  ///< the other candidates whose score is within `near_tie` of the best one's

  static constexpr float near_tie = 0.005F;
};

enum class Refinement : std::uint8_t {
  none,
  once,  ///< the box and the best candidate's logits go back in, for one mask. It has no near-ties
};

/// The group `detector`, of model_options().
Option detector_option();

/// Gives a pipe a segmenter. Derive from it or hold it, and declare model_options() among the pipe's options.
class SamSegmentationMixin {
 public:
  SamSegmentationMixin(const Options& options, Context& context);

  /// This one also takes text prompts: a detector finds the boxes, and the segmenter outlines them. `detector` was
  /// declared with detector_option(). If it names no model, a segmenter that takes text answers by itself, and one that
  /// `backend` names is expected to.
  SamSegmentationMixin(const Options& options, const Options& detector, Context& context);

  /// One answer for each prompt. A prompt that cannot be answered, such as a box outside the image, gets a
  /// Segmentation that says why. Prompts given together are decoded together, which is faster than one at a time.
  [[nodiscard]] std::vector<Segmentation> segment(const Image& image, std::span<const Prompt> prompts) const;
  [[nodiscard]] std::vector<Segmentation> segment_boxes(const Image& image, std::span<const Box> boxes) const;

  /// The latest answers are kept in memory, so a pipe's metrics may each ask for them.
  [[nodiscard]] std::vector<BestMask> best_masks(const Image& image, std::span<const Box> boxes,
                                                 Refinement refinement = Refinement::none) const;

  /// The same, kept from one run to the next. It is for references: the next night, they need not be encoded.
  [[nodiscard]] std::vector<BestMask> remembered_best_masks(const Image& image, std::span<const Box> boxes,
                                                            Refinement refinement = Refinement::none) const;

  [[nodiscard]] std::optional<Mask> best_mask_in_bbox(const Image& image, const Box& box) const;
  [[nodiscard]] std::optional<Mask> best_mask_at_points(const Image& image, std::vector<Click> clicks) const;

  /// The box's object alone on `background` (RGB), cropped to the box and centred in a square.
  /// An odd pixel of padding goes to the bottom or the right.
  [[nodiscard]] std::optional<Image> isolate_subject(const Image& image, const Box& box,
                                                     const cv::Vec3b& background = {255, 255, 255}) const;

  /// The same from a mask that is at hand. The box must have a whole pixel in the image.
  [[nodiscard]] static Image isolate_subject(const Image& image, const Box& box, const Mask& mask,
                                             const cv::Vec3b& background = {255, 255, 255});

  /// See Segmenter::features.
  [[nodiscard]] cv::Mat features(const Image& image) const;
  [[nodiscard]] SegmenterAbilities abilities() const;

 private:
  struct Recent;

  [[nodiscard]] bool detects_text() const;
  [[nodiscard]] Segmentation outline_detections(const Image& image, const Prompt& prompt) const;
  [[nodiscard]] std::vector<BestMask> find_best_masks(const Image& image, std::span<const Box> boxes) const;
  [[nodiscard]] std::vector<BestMask> find_refined_masks(const Image& image, std::span<const Box> boxes) const;

  Context& context_;
  ModelHandle<Segmenter> segmenter_;
  std::shared_ptr<Recent> recent_;
  std::optional<ModelHandle<Detector>> detector_;
  bool is_detector_named_ = false;
};

}  // namespace editgauge
