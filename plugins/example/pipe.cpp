#include <editgauge/plugin.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>
#include <opencv2/imgproc.hpp>

namespace {

using namespace editgauge;

class Coverage final : public Pipe, private SamSegmentationMixin {
 public:
  using SamSegmentationMixin::SamSegmentationMixin;

  [[nodiscard]] Score score(const Request& request) const override {
    const auto before = remembered_best_masks(request.ref, request.boxes);
    const auto after = best_masks(request.edited, request.boxes);
    std::vector<BoxEvidence> boxes;
    for (std::size_t i = 0; i < request.boxes.size(); ++i) {
      BoxEvidence box{.box = request.boxes[i], .ref = before[i].found, .edited = after[i].found};
      if (box.ref && box.edited) {
        box.value = kept(decode(box.ref->mask), decode(box.edited->mask), request.options.get<int>("margin"));
      } else {
        box.skipped = box.ref ? after[i].failure : before[i].failure;
      }
      boxes.push_back(std::move(box));
    }
    return Score::mean_of(std::move(boxes));
  }

 private:
  static double kept(const Mask& before, const Mask& after, int margin) {
    cv::Mat grown;
    cv::dilate(after.pixels(), grown, cv::Mat(), {-1, -1}, margin);
    return before.area() == 0 ? 1 : cv::countNonZero(before.pixels() & grown) / static_cast<double>(before.area());
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  const Option margin{.name = "margin", .type = OptionType::integer, .default_value = 0, .range = {0, 100}};
  const Metric kept{.name = "kept",
                    .help = "the share of each object's place that it still covers",
                    .range = {0, 1},
                    .needs_boxes = true,
                    .options = {margin}};
  plugin.add_pipe<Coverage>(
      {.key = "example-pipe", .help = "Asks whether objects stayed.", .options = model_options(), .metrics = {kept}});
}
