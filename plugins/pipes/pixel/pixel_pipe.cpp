#include <algorithm>
#include <cmath>
#include <editgauge/mask_processor.hpp>
#include <editgauge/plugin.hpp>
#include <opencv2/core.hpp>

#include "common/pie_bench.hpp"
#include "common/text.hpp"

namespace editgauge {
namespace {

constexpr double highest_psnr = 100;

class PixelPipe final : public Pipe, private MaskProcessor {
 public:
  [[nodiscard]] Score score(const Request& request) const override { return by_convention(request, in_scope); }

 private:
  static Score in_scope(const Request& request) {
    const Mask scope = scope_mask(request);
    const auto mean = [&](cv::NormTypes norm) {
      return cv::norm(request.ref.rgb(), request.edited.rgb(), norm, scope.pixels()) /
             (3.0 * static_cast<double>(scope.area()));
    };
    Score score =
        request.metric == "l1" ? mean(cv::NORM_L1) / 255 : from_mse(mean(cv::NORM_L2SQR) / (255 * 255), request.metric);
    score.evidence.facts = {{"pixels", scope.area()}};
    return score;
  }

  static double from_mse(double mse, const std::string& metric) {
    return metric == "mse" ? mse : std::min(10 * std::log10(1 / mse), highest_psnr);
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_pipe<PixelPipe>(reading_no_text({
      .key = "pixel-pipe",
      .help = "Compares pixels, as RGB from 0 to 1, averaged over the scope. Needs no model.",
      .metrics = {{.name = "psnr",
                   .help = "peak signal-to-noise ratio in dB, capped so that equal images have a value",
                   .direction = Direction::higher,
                   .range = {0, highest_psnr},
                   .uses_scope = true,
                   .options = {convention_option()}},
                  {.name = "mse",
                   .help = "mean squared difference",
                   .direction = Direction::lower,
                   .range = {0, 1},
                   .uses_scope = true,
                   .options = {convention_option()}},
                  {.name = "l1",
                   .help = "mean absolute difference",
                   .direction = Direction::lower,
                   .range = {0, 1},
                   .uses_scope = true,
                   .options = {convention_option()}}},
  }));
}

}  // namespace editgauge
