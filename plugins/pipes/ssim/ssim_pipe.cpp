#include <editgauge/error.hpp>
#include <editgauge/plugin.hpp>

#include "common/pie_bench.hpp"
#include "common/text.hpp"
#include "lightness.hpp"
#include "ssim.hpp"

namespace editgauge::ssim {
namespace {

constexpr Window torchmetrics_window{11, 1.5};

Score score_of(const cv::Mat& ref, const cv::Mat& edited, const cv::Mat1b& scope, const Window& window) {
  if (const auto mean = mean_ssim(ref, edited, scope, window)) return *mean;
  return Score::not_applicable(fmt::format("no pixel in scope has a whole window of {0}x{0} around it", window.size));
}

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
    const Window window{request.options.get<int>("win_size"), request.options.get<double>("win_sigma")};
    if (request.metric == "L_channel_ssim") {
      const cv::Mat1b ref = lightness_of(request.ref);
      return score_of(ref, with_histogram_of(ref, lightness_of(request.edited)), scope_mask(request).pixels(), window);
    }
    if (follows_pie_bench(request)) return by_convention(request, as_torchmetrics);
    return score_of(request.ref.rgb(), request.edited.rgb(), scope_mask(request).pixels(), window);
  }
};

void require_odd_window(const Options& /*init_config*/, const Options& params) {
  if (params.get<int>("win_size") % 2 == 0)
    throw Error("win_size is {}, but a window needs a middle; make it odd", params.get<int>("win_size"));
}

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  const Option size{.name = "win_size",
                    .type = OptionType::integer,
                    .help = "the window's side in pixels, which is odd",
                    .default_value = 7,
                    .range = {3, 99}};
  const Option sigma{.name = "win_sigma",
                     .type = OptionType::number,
                     .help = "its Gaussian's deviation",
                     .default_value = 1.5,
                     .range = {0.1, 100}};
  Option convention = convention_option();
  convention.help +=
      ", with torchmetrics' window. pie-bench-2023 also drops a border of 5 pixels, as torchmetrics then did";
  convention.choices.emplace_back("pie-bench-2023");
  plugin.add_pipe<SsimPipe>(reading_no_text({
      .key = "ssim-pipe",
      .help = "Compares local brightness, contrast and structure. Needs no model.",
      .metrics = {{.name = "ssim",
                   .help = "the mean of SSIM's map over RGB and the scope, less half a window at the image's edge",
                   .range = {-1, 1},
                   .uses_scope = true,
                   .options = {size, sigma, convention},
                   .check = require_odd_window},
                  {.name = "L_channel_ssim",
                   .help = "the same on Lab's lightness, once the edit's has the reference's histogram",
                   .range = {-1, 1},
                   .uses_scope = true,
                   .options = {size, sigma},
                   .check = require_odd_window}},
  }));
}

}  // namespace editgauge::ssim
