#include "runner/sample.hpp"

#include "image/resize.hpp"

namespace editgauge {

Sample::Sample(Image reference, Image edit) : ref(std::move(reference)), edited(std::move(edit)) {
  if (edited.size() == ref.size()) return;
  edited = resize_like_pillow(edited, ref.size());
  flags.emplace_back("resized");
}

}  // namespace editgauge
