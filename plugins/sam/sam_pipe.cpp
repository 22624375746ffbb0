#include <editgauge/plugin.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>

namespace editgauge {
namespace {

BoxEvidence best_mask_iou(const Box& box, const BestMask& ref, const BestMask& edited) {
  if (!ref.found || !edited.found) return {.box = box, .skipped = ref.found ? edited.failure : ref.failure};
  return {.box = box,
          .value = iou(decode(ref.found->mask), decode(edited.found->mask)),
          .ref = ref.found,
          .edited = edited.found};
}

class SamPipe final : public Pipe, private SamSegmentationMixin {
 public:
  using SamSegmentationMixin::SamSegmentationMixin;

  [[nodiscard]] Score score(const Request& request) const override {
    const std::vector<BestMask> ref = remembered_best_masks(request.ref, request.boxes);
    const bool is_identical = request.edited.digest() == request.ref.digest();
    const std::vector<BestMask> edited = is_identical ? ref : best_masks(request.edited, request.boxes);
    std::vector<BoxEvidence> boxes;
    for (std::size_t i = 0; i < request.boxes.size(); ++i)
      boxes.push_back(best_mask_iou(request.boxes[i], ref[i], edited[i]));
    return Score::mean_of(std::move(boxes));
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_pipe<SamPipe>({
      .key = "sam-pipe",
      .help = "Prompts SAM with the same box in both images, and compares the masks.",
      .options = model_options(),
      .metrics = {{.name = "iou",
                   .aliases = {"region_iou"},
                   .help = "the mean over the boxes of the IoU between each image's best mask",
                   .direction = Direction::higher,
                   .range = {0, 1},
                   .needs_boxes = true}},
  });
}

}  // namespace editgauge
