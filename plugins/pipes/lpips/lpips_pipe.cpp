#include <fmt/format.h>

#include <editgauge/plugin.hpp>

#include "common/perceptual.hpp"
#include "common/pie_bench.hpp"
#include "common/text.hpp"
#include "weights.hpp"

namespace editgauge::lpips {
namespace {

class LpipsPipe final : public Pipe, private MaskProcessor {
 public:
  LpipsPipe(const Options& options, Context& context)
      : backbone_(context.model<PerceptualBackbone>(backbone_options(options))),
        linear_(context.model<LinearLayers>(linear_options(options))) {}

  [[nodiscard]] Score score(const Request& request) const override {
    const cv::Size size = request.ref.size();
    if (std::min(size.width, size.height) < backbone_->shortest_side())
      return Score::not_applicable(fmt::format("this net needs at least {0}x{0} pixels", backbone_->shortest_side()));
    return by_convention(request, [this](const Request& seen) { return in_scope(seen); });
  }

  void check_models() const override {
    const Image probe = Image::from_rgb(cv::Mat3b(cv::Size(2, 2) * backbone_->shortest_side(), cv::Vec3b()));
    std::ignore = backbone_->distance(probe, probe, *linear_);
  }

 private:
  [[nodiscard]] Score in_scope(const Request& request) const {
    const Mask scope = scope_mask(request);
    const cv::Mat3b patched = request.ref.rgb().clone();
    request.edited.rgb().copyTo(patched, scope.pixels());
    const double share = static_cast<double>(scope.area()) / static_cast<double>(patched.total());
    Score score = backbone_->distance(request.ref, Image::from_rgb(patched), *linear_) / share;
    score.evidence.facts = {{"pixels", scope.area()}};
    return score;
  }

  ModelHandle<PerceptualBackbone> backbone_;
  ModelHandle<LinearLayers> linear_;
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_pipe<LpipsPipe>(reading_no_text({
      .key = "lpips-pipe",
      .help = "Compares the features of a network that was trained on ImageNet, weighted to agree with people.",
      .options = weights_options(),
      .metrics = {{.name = "lpips",
                   .help =
                       "LPIPS 0.1, with the reference's pixels outside the scope, over the scope's share of the image",
                   .direction = Direction::lower,
                   .range = {.lowest = 0},
                   .uses_scope = true,
                   .options = {convention_option()}}},
  }));
}

}  // namespace editgauge::lpips
