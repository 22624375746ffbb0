#pragma once

#include <editgauge/image.hpp>

namespace editgauge {

/// Whether the edit is only a copy of the reference that went through a JPEG, a resize or a model's autoencoder. Both
/// have one size. `edited_size` is the edit's own, since one that came smaller has no finer detail than that.
bool is_unchanged(const Image& ref, const Image& edited, cv::Size edited_size);

}  // namespace editgauge
