#pragma once

#include <editgauge/geometry.hpp>
#include <editgauge/image.hpp>
#include <editgauge/mask.hpp>
#include <optional>
#include <string>
#include <vector>

#include "dataset/pair.hpp"
#include "support/system.hpp"

namespace editgauge {

/// A file that a pair may have. If it cannot be read, only the entries that need it fail.
template <class Content>
struct Attachment {
  std::optional<Content> content;
  std::string failure;
};

/// Runs `attach`, and keeps what goes wrong as the attachment's failure.
template <class Content, class Attach>
void try_to(Attachment<Content>& attachment, Attach attach) {
  try {
    attach();
  } catch (...) {
    attachment.failure = describe_current_exception();
  }
}

/// The part of an edit's file that is the result, for a pair that is scored at `size`.
cv::Rect result_in(cv::Size file, Framing framing, cv::Size size);
Image framed_edit(const Image& edit, Framing framing, cv::Size size);

/// A pair in memory, ready to be scored. Everything is in the reference's frame.
struct Sample {
  /// Brings the edited image to the reference's size.
  Sample(Image reference, const Image& edit);

  /// If the sample has no boxes, each separate part of the mask gives one, specks aside.
  void set_mask(const Mask& region);

  Image ref;
  Image edited;
  std::vector<Box> boxes;
  std::vector<Box> edited_boxes;
  std::vector<Role> roles;  ///< none, or one for each box
  PairText text;
  Attachment<Mask> mask;
  Attachment<Image> target;
  std::optional<Mask> covered;  ///< what the edit still covers, if a preparer moved it
  Image own_edit;               ///< at its own size, and never moved
  std::optional<Image> own_target;
  Json prepared;
  bool has_found_boxes = false;  ///< a preparer looked for them, and found all that there are
};

}  // namespace editgauge
