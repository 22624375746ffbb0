#pragma once

#include <editgauge/patch.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "grading/grades.hpp"
#include "grading/settings.hpp"

namespace editgauge::grading {

/// A segmenter before one image, with all that a protocol needs to question it.
class Trial {
 public:
  /// Reads the image and its truth, and samples the objects. Throws if it cannot.
  Trial(const TruthImage& source, const SamSegmentationMixin& segmenter, const Settings& wanted);

  [[nodiscard]] SegmenterAbilities abilities() const { return segmenter_.abilities(); }

  /// Never throws: a prompt that fails gets no candidates, and is counted.
  std::vector<Segmentation> ask(std::span<const Prompt> prompts);

  [[nodiscard]] const Patch& mask_of(const Annotation& annotation) const;
  /// The file's, or else the mask's.
  [[nodiscard]] Box box_of(const Annotation& annotation) const;

  /// The top-scored candidate's mask, or an empty one.
  [[nodiscard]] Mask best_mask(const Segmentation& answer) const;

  /// Against all the annotations, whether sampled or not.
  [[nodiscard]] std::vector<Target> targets() const;
  [[nodiscard]] Guess guess(const Patch& found, std::int64_t category, double score) const;

  /// Adds a COCO result to `saved_masks`.
  void save(std::string_view protocol, const Guess& guess, const EncodedMask& mask);

  const TruthImage& truth;
  const Settings& settings;
  const Image image;
  std::vector<cv::Mat1b> boundaries;  ///< from the boundary images, if there are any
  ImageGrades grades;
  std::vector<Json> saved_masks;

 private:
  void sample_objects();
  [[nodiscard]] std::uint64_t lot_of(const Annotation& annotation, std::string_view purpose) const;

  const SamSegmentationMixin& segmenter_;
  std::vector<Patch> masks_;  ///< for each annotation
};

/// In runs of as many as a GPU decodes at once, so that few answers are in memory at a time.
template <class Item>
std::vector<std::span<Item>> in_batches(std::vector<Item>& items) {
  constexpr std::size_t at_a_time = 64;
  std::vector<std::span<Item>> batches;
  for (std::span<Item> left = items; !left.empty(); left = left.subspan(batches.back().size()))
    batches.push_back(left.first(std::min(at_a_time, left.size())));
  return batches;
}

/// Throws unless it has the size that the truth gives it.
Image read_image_of(const TruthImage& truth);

/// Seconds that `work` takes.
double seconds_of(const std::function<void()>& work);

}  // namespace editgauge::grading
