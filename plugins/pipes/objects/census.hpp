#pragma once

#include <cstdint>
#include <editgauge/object_finder.hpp>
#include <optional>
#include <span>
#include <vector>

namespace editgauge::objects_pipe {

/// In the order in which the evidence lists them. A trace counts as nothing.
enum class Outcome : std::uint8_t {
  lost,
  gained,
  found_again,  ///< it was proposed in one image alone, but is present in the other
  matched,
  trace,  ///< of an object that the other image has
};

/// What became of one proposal, or of two that match.
struct Object {
  /// Whether it is the reference's proposal that stands for the object.
  [[nodiscard]] bool is_from_ref() const { return ref && outcome != Outcome::gained; }
  [[nodiscard]] const Proposal& proposal() const { return is_from_ref() ? *ref : *edited; }

  Outcome outcome = Outcome::matched;
  std::optional<Proposal> ref;
  std::optional<Proposal> edited;
  double iou = 0;
  std::optional<double> presence;  ///< in the other image, if it was looked for there
  bool is_part = false;            ///< of something larger that was lost or gained with it
};

using Census = std::vector<Object>;

/// One to one and within a label, the greatest IoU first. What is left over is lost or gained.
Census match(std::span<const Proposal> ref, std::span<const Proposal> edited, double least_iou);

/// So that a coin and the face on it go as one object.
void mark_parts(Census& census);

}  // namespace editgauge::objects_pipe
