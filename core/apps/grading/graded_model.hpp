#pragma once

#include <memory>
#include <string>
#include <vector>

#include "grading/journal.hpp"
#include "grading/protocol.hpp"
#include "runner/pipeline.hpp"

namespace editgauge::grading {

/// A segmenter of the config, and how it did.
struct GradedModel {
  std::vector<std::string> names;  ///< of the entries that use it
  std::shared_ptr<PooledModel> model;

  SegmenterAbilities abilities;
  Json detector;                           ///< the identity of what finds the boxes for text, if that is needed
  std::vector<const Protocol*> protocols;  ///< those that were asked for and that it is able for
  std::vector<const Protocol*> unsupported;
  std::vector<std::vector<ImageGrades>> grades;  ///< by data set
  std::vector<Effort> timed;                     ///< the first few images, which have the machine to themselves
  double seconds = 0;

  [[nodiscard]] const std::string& name() const { return names.front(); }
};

/// Each distinct segmenter, in the config's order, loaded: a faulty one must not show only after hours of grading
/// others.
std::vector<GradedModel> segmenters_in(Pipeline& pipeline);

/// Takes the lines of masks.jsonl, an image's at a time and from one thread at a time.
using MaskSink = std::function<void(std::string_view)>;

/// Throws only if `save` does.
void grade(GradedModel& graded_model, std::span<const TruthSet> sets, const Settings& settings, const MaskSink& save,
           Journal& journal, Reporter& reporter);

}  // namespace editgauge::grading
