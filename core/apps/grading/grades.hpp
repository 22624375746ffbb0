#pragma once

#include <editgauge/mask.hpp>
#include <optional>
#include <string>
#include <vector>

#include "grading/edge_matching.hpp"
#include "grading/matching.hpp"
#include "grading/truth.hpp"

namespace editgauge::grading {

/// How a segmenter did on one object: IoUs with the truth, from the protocols that ran.
struct ObjectGrades {
  const Annotation* annotation = nullptr;
  std::int64_t area = 0;
  cv::Point click;  ///< the first one
  Box true_box;

  std::optional<double> point;
  std::optional<double> point_oracle;
  std::optional<double> box;
  std::optional<double> box_refined;
  std::optional<double> best_proposal;
  std::vector<double> clicks_with_logits;  ///< after each click
  std::vector<double> clicks_without_logits;

  std::string failure;  ///< why some prompt got no mask, and so an IoU of 0
  std::optional<EncodedMask> point_mask;
  std::optional<EncodedMask> box_mask;
};

/// What the segmenter was asked, and what that took.
struct Effort {
  double encode_seconds = 0;
  double prompt_seconds = 0;
  std::size_t prompts = 0;
  std::size_t unanswered = 0;
  std::string first_failure;
};

/// How a segmenter did on the name of each category.
struct TextGrades {
  std::size_t present = 0;
  std::size_t found = 0;  ///< of those, the best box is on such an object
  std::size_t absent = 0;
  std::size_t rejected = 0;  ///< of those, nothing was found
  Matches matches;
};

struct ImageGrades {
  const TruthImage* truth = nullptr;
  std::string left_out;  ///< why, if the image or its truth could not be read. It has no grades then

  std::vector<ObjectGrades> objects;  ///< those that were sampled
  Matches instances;
  Matches instances_refined;
  Matches proposals;
  TextGrades text;
  EdgeCounts edges;
  EdgeCounts sobel;
  Effort effort;
};

}  // namespace editgauge::grading
