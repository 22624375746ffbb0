#pragma once

#include <editgauge/sam_segmentation_mixin.hpp>
#include <memory>

#include "runner/pipeline.hpp"
#include "search/search.hpp"

namespace editgauge::objects {

/// A search's segmenter outside any run. Its weights are not touched until they are needed.
class LazySegmenter {
 public:
  LazySegmenter(const Options& options, const PipelineSettings& settings, Reporter& reporter);

  /// What its answers depend on. It hashes the weights, but opens no back end. The device is left out, so that a search
  /// that was made on a GPU can be reviewed on a laptop.
  [[nodiscard]] Json identity();

  /// Throws unless it takes the search's prompts. Threads may call it at once.
  const SamSegmentationMixin& load();

 private:
  Search search_;
  Registry registry_;
  ModelPool pool_;
  PoolContext context_;
  SamSegmentationMixin segmenter_;
};

}  // namespace editgauge::objects
