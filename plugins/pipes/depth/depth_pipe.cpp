#include <editgauge/mask_processor.hpp>
#include <editgauge/plugin.hpp>
#include <opencv2/imgproc.hpp>

#include "common/models.hpp"
#include "common/network.hpp"
#include "common/text.hpp"
#include "pipes/ssim/window.hpp"

namespace editgauge::depth {
namespace {

constexpr const char* default_model = "onnx-community/depth-anything-v2-small";

/// As its processor has it: the side that must change less becomes 518, and both are whole patches.
cv::Size size_to_show(cv::Size2d image) {
  constexpr double side = 518;
  constexpr int patch = 14;
  const double scale =
      std::abs(1 - side / image.width) < std::abs(1 - side / image.height) ? side / image.width : side / image.height;
  return cv::Size(std::max(1, cvRound(scale * image.width / patch)),
                  std::max(1, cvRound(scale * image.height / patch))) *
         patch;
}

class DepthPipe final : public Pipe {
 public:
  DepthPipe(const Options& options, Context& context) : network_(request_network(options, default_model, context)) {}

  [[nodiscard]] Score score(const Request& request) const override {
    const bool at_full_size = request.options.get<bool>("resize_depth_maps");
    const cv::Mat1b ref = depth_of(request.ref, at_full_size);
    return ssim::score_of(ref, depth_of(request.edited, at_full_size),
                          MaskProcessor::scope_mask(request).resized(ref.size()).pixels(), ssim::window_of(request));
  }

 private:
  /// From 0 to 255 by its own range, with fractions dropped.
  [[nodiscard]] cv::Mat1b depth_of(const Image& image, bool at_full_size) const {
    const Image shown = image.resized(input_size(*network_, size_to_show(image.size())));
    const cv::Mat3f pixels =
        normalised(shown.rgb(), cv::Scalar(0.485, 0.456, 0.406) * 255, cv::Scalar(0.229, 0.224, 0.225) * 255);
    cv::Mat1f depth = maps_of(run_on(*network_, {pixels}).front()).front();
    if (!cv::checkRange(depth)) throw Error("the model's output is not finite");
    if (at_full_size) cv::resize(depth, depth, image.size(), 0, 0, cv::INTER_CUBIC);
    const auto [least, most] = std::ranges::minmax(std::span(&depth(0), depth.total()));
    cv::Mat1b levels(depth.size(), 0);
    if (most == least) return levels;
    for (auto level = levels.begin(); const float value : depth)
      *level++ = static_cast<uchar>((value - least) / (most - least) * 255);
    return levels;
  }

  ModelHandle<Network> network_;
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  const Option resize{"resize_depth_maps", OptionType::boolean, "bring the maps to the image's size first", true};
  plugin.add_pipe<DepthPipe>(
      reading_no_text({.key = "depth-anything-v2-pipe",
                       .help = "Compares the depth that a model sees in the two images.",
                       .options = model_options_for("Depth Anything V2 as an ONNX file", default_model),
                       .metrics = {ssim::windowed_metric(
                           "depth_ssim", "SSIM of the two depth maps, each scaled by its own range", {resize})}}));
}

}  // namespace editgauge::depth
