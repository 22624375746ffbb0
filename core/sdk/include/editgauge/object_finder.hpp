#pragma once

#include <editgauge/patch.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>
#include <memory>
#include <string>
#include <vector>

namespace editgauge {

/// model_options(), and those that say how to look for objects: `passes`, `gates`, `budget` and the rest.
std::vector<Option> search_options();

/// The segmenter that such options name, with a detector if they have text prompts.
SamSegmentationMixin segmenter_for_search(const Options& options, Context& context);

/// What may be an object. Nobody has checked it.
struct Proposal {
  Patch mask{};
  std::string label{};
  double score = 0;  ///< the model's own
  cv::Rect tile{};   ///< the part of the image that the model saw
  std::vector<std::string> flags{};
};

/// Proposes an image's objects without any box, as `editgauge objects find` does.
class ObjectFinder {
 public:
  /// `options` were declared with search_options(). Throws for a search that cannot be made. The segmenter must outlive
  /// the finder.
  ObjectFinder(const Options& options, const SamSegmentationMixin& segmenter, Context& context);

  /// For Metric::check_size. Throws if the search would cost more than its budget, or would ask nothing.
  static void check_size(const Options& init_config, const Options& runtime_params, cv::Size image);

  /// Why the search may miss objects in an image of this size, as `editgauge objects plan` says it.
  [[nodiscard]] std::vector<std::string> warnings(cv::Size image) const;

  /// Best first. Throws if the budget is exceeded, or if the model fails on any prompt: a count would then be wrong.
  /// The latest answers are kept in memory, so a pipe's metrics may each ask for them.
  [[nodiscard]] std::vector<Proposal> proposals(const Image& image) const;

  /// The same, kept from one run to the next. It is for references.
  [[nodiscard]] std::vector<Proposal> remembered_proposals(const Image& image) const;

 private:
  struct State;

  const SamSegmentationMixin& segmenter_;
  Context& context_;
  std::shared_ptr<State> state_;
};

}  // namespace editgauge
