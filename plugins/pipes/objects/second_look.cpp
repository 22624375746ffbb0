#include "second_look.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "common/presence.hpp"

namespace editgauge::objects_pipe {
namespace {

/// One image's part of a tile. It is encoded only if its features are asked for.
class View {
 public:
  View(const Image& whole, const cv::Rect& tile, const SamSegmentationMixin& segmenter)
      : image(Image::from_rgb(whole.rgb()(tile))), segmenter_(segmenter) {}

  const FeatureMap& features() { return features_ ? *features_ : features_.emplace(segmenter_.features(image)); }

  const Image image;

 private:
  const SamSegmentationMixin& segmenter_;
  std::optional<FeatureMap> features_;
};

void settle(Object& object, bool is_present) {
  if (is_present) {
    object.outcome = object.ref && object.edited ? Outcome::matched : Outcome::found_again;
  } else {
    (object.outcome == Outcome::lost ? object.edited : object.ref).reset();
    object.iou = 0;
  }
}

}  // namespace

void look_again(Census& census, const Request& request, double least_presence, const SamSegmentationMixin& segmenter,
                Context& memory) {
  std::map<std::array<int, 4>, std::vector<Object*>> by_tile;
  for (Object& object : census) {
    const cv::Rect& tile = object.proposal().tile;
    if (object.outcome != Outcome::matched) by_tile[{tile.x, tile.y, tile.width, tile.height}].push_back(&object);
  }
  for (const auto& [key, objects] : by_tile) {
    const cv::Rect tile = objects.front()->proposal().tile;
    const Box whole{0, 0, 1.0 * tile.width, 1.0 * tile.height};
    View ref(request.ref, tile, segmenter);
    View edited(request.edited, tile, segmenter);
    for (Object* object : objects) {
      const Mask mask = object->proposal().mask.within(tile);
      const Json likeness = object->is_from_ref()
                                ? memory.memo(fmt::format("likeness {} {}", ref.image.digest(), encode(mask).counts),
                                              [&] { return likeness_of(mask, ref.features()); })
                                : likeness_of(mask, edited.features());
      object->presence =
          find_likeness(likeness, mask, whole, whole, (object->is_from_ref() ? edited : ref).features()).value;
      settle(*object, object->presence >= least_presence);
    }
  }
}

}  // namespace editgauge::objects_pipe
