#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grading/trial.hpp"

namespace editgauge::grading {

/// What some images' grades come to. Names are paths in summary.json, such as "miou.point".
struct Tally {
  std::vector<std::pair<std::string, double>> figures;  ///< from 0 to 1, or NaN; the same names whatever the images
  std::vector<std::pair<std::string, std::size_t>> counts;
  std::vector<std::pair<std::string, std::vector<double>>> curves;
};

using Images = std::span<const ImageGrades* const>;

/// One of the tests of the Segment Anything paper (Kirillov et al. 2023, section 7 and appendix D).
struct Protocol {
  std::string_view name;
  bool SegmenterAbilities::* needs;
  void (*grade)(Trial& trial);
  void (*sum_up)(Images images, const SegmenterAbilities& able, Tally& tally);
};

extern const Protocol point_protocol;
extern const Protocol clicks_protocol;
extern const Protocol box_protocol;
extern const Protocol instances_protocol;
extern const Protocol proposals_protocol;
extern const Protocol edges_protocol;
extern const Protocol text_protocol;

inline constexpr std::array protocols{&point_protocol,     &box_protocol,   &clicks_protocol, &instances_protocol,
                                      &proposals_protocol, &edges_protocol, &text_protocol};

/// The same member of each image's grades.
template <class Member>
std::vector<const Member*> each(Images images, Member ImageGrades::* member) {
  std::vector<const Member*> members;
  for (const ImageGrades* image : images) members.push_back(&(image->*member));
  return members;
}

/// The same prompt again, with the best logits of its answer, for one mask.
inline Prompt refinement_of(Prompt prompt, const Segmentation& answer) {
  if (answer) prompt.earlier_logits = answer.candidates[answer.best()].logits;
  prompt.one_mask = true;
  return prompt;
}

}  // namespace editgauge::grading
