#include <editgauge/plugin.hpp>
#include <opencv2/imgproc.hpp>

namespace {

using namespace editgauge;

class BrightPart final : public Preparer {
 public:
  explicit BrightPart(const Options& options) : threshold_(options.get<int>("threshold")) {}

  [[nodiscard]] Preparation prepare(const PreparerRequest& request) const override {
    cv::Mat grey;
    cv::cvtColor(request.ref.rgb(), grey, cv::COLOR_RGB2GRAY);
    const cv::Rect2d bounds = cv::boundingRect(grey >= threshold_);
    if (bounds.empty()) return {.null = Null{NullKind::not_applicable, "nothing is bright"}};
    return {.objects = {{.label = "bright part", .box = {bounds.x, bounds.y, bounds.br().x, bounds.br().y}}}};
  }

 private:
  int threshold_;
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  const Option threshold{.name = "threshold", .type = OptionType::integer, .default_value = 128, .range = {0, 255}};
  plugin.add_preparer<BrightPart>({.key = "example-preparer",
                                   .help = "Puts a box around the bright part of the reference.",
                                   .options = {threshold},
                                   .gives_boxes = true});
}
