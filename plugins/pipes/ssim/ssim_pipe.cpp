#include <editgauge/plugin.hpp>

#include "common/pie_bench.hpp"
#include "common/text.hpp"
#include "lightness.hpp"
#include "window.hpp"

namespace editgauge::ssim {
namespace {

constexpr Window torchmetrics_window{11, 1.5};

/// Up to version 1.4.1, torchmetrics left out the pixels whose window it had to pad.
Score as_torchmetrics(const Request& request) {
  const int margin = request.options.get<std::string>("convention") == "pie-bench" ? torchmetrics_window.size / 2 : 0;
  cv::Mat ref;
  cv::Mat edited;
  cv::copyMakeBorder(request.ref.rgb(), ref, margin, margin, margin, margin, cv::BORDER_REFLECT_101);
  cv::copyMakeBorder(request.edited.rgb(), edited, margin, margin, margin, margin, cv::BORDER_REFLECT_101);
  return score_of(ref, edited, cv::Mat1b(ref.size(), 255), torchmetrics_window);
}

class SsimPipe final : public Pipe, private MaskProcessor {
 public:
  [[nodiscard]] Score score(const Request& request) const override {
    const Window window = window_of(request);
    if (request.metric == "L_channel_ssim") {
      const cv::Mat1b ref = lightness_of(request.ref);
      return score_of(ref, with_histogram_of(ref, lightness_of(request.edited)), scope_mask(request).pixels(), window);
    }
    if (follows_pie_bench(request)) return by_convention(request, as_torchmetrics);
    return score_of(request.ref.rgb(), request.edited.rgb(), scope_mask(request).pixels(), window);
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  Option convention = convention_option();
  convention.help +=
      ", with torchmetrics' window. pie-bench-2023 also drops a border of 5 pixels, as torchmetrics then did";
  convention.choices.emplace_back("pie-bench-2023");
  plugin.add_pipe<SsimPipe>(reading_no_text({
      .key = "ssim-pipe",
      .help = "Compares local brightness, contrast and structure. Needs no model.",
      .metrics = {windowed_metric(
                      "ssim", "the mean of SSIM's map over RGB and the scope, less half a window at the image's edge",
                      {convention}),
                  windowed_metric("L_channel_ssim",
                                  "the same on Lab's lightness, once the edit's has the reference's histogram")},
  }));
}

}  // namespace editgauge::ssim
