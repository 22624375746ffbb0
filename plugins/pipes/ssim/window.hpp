#pragma once

#include <editgauge/error.hpp>
#include <editgauge/pipe.hpp>

#include "pipes/ssim/ssim.hpp"

// What the metrics on SSIM share.
namespace editgauge::ssim {

inline Window window_of(const Request& request) {
  return {request.options.get<int>("win_size"), request.options.get<double>("win_sigma")};
}

inline Score score_of(const cv::Mat& ref, const cv::Mat& edited, const cv::Mat1b& scope, const Window& window) {
  if (const auto mean = mean_ssim(ref, edited, scope, window)) return *mean;
  return Score::not_applicable(fmt::format("no pixel in scope has a whole window of {0}x{0} around it", window.size));
}

inline Metric windowed_metric(const char* name, const char* help, std::vector<Option> more = {}) {
  more.insert(more.begin(),
              {{"win_size", OptionType::integer, "the window's side in pixels, which is odd", 7, false, {3, 99}},
               {"win_sigma", OptionType::number, "its Gaussian's deviation", 1.5, false, {0.1, 100}}});
  const auto require_odd_window = [](const Options& /*init_config*/, const Options& params) {
    if (params.get<int>("win_size") % 2 == 0)
      throw Error("win_size is {}, but a window needs a middle; make it odd", params.get<int>("win_size"));
  };
  return {.name = name,
          .help = help,
          .range = {-1, 1},
          .uses_scope = true,
          .options = std::move(more),
          .check = require_odd_window};
}

}  // namespace editgauge::ssim
