#include <editgauge/plugin.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>

namespace editgauge {
namespace {

MaskEvidence evidence_of(const Segmentation& segmentation, const Mask& best) {
  return {encode(best), {{"scores", segmentation.scores()}, {"chosen", segmentation.best()}}};
}

BoxEvidence best_mask_iou(const Box& box, const Segmentation& ref, const Segmentation& edited) {
  if (!ref || !edited) return {.box = box, .skipped = ref ? edited.failure : ref.failure};
  const Mask before = ref.best_mask();
  const Mask after = edited.best_mask();
  return {
      .box = box, .value = iou(before, after), .ref = evidence_of(ref, before), .edited = evidence_of(edited, after)};
}

class SamPipe final : public Pipe, private SamSegmentationMixin {
 public:
  using SamSegmentationMixin::SamSegmentationMixin;

  [[nodiscard]] Score score(const Request& request) const override {
    const std::vector<Segmentation> ref = segment_boxes(request.ref, request.boxes);
    const std::vector<Segmentation> edited = segment_boxes(request.edited, request.boxes);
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
