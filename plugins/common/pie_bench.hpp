#pragma once

#include <editgauge/mask_processor.hpp>
#include <editgauge/options.hpp>
#include <opencv2/core.hpp>
#include <optional>

namespace editgauge {

inline Option convention_option() {
  return {.name = "convention",
          .help = "pie-bench blacks out what is outside the scope, and scores the whole frame",
          .default_value = "editgauge",
          .choices = {"editgauge", "pie-bench"}};
}

inline bool follows_pie_bench(const Request& request) {
  return request.options.get_or<std::string>("convention", "").starts_with("pie-bench");
}

/// The request as PIE-Bench sees it: both images black outside the scope, and then all of them in scope. Its edit area
/// always has the outermost rows and columns. Nothing, if that leaves no pixel.
inline std::optional<Request> blacked_out(Request request) {
  if (request.scope == Scope::all) return request;
  const cv::Mat1b scope = MaskProcessor::scope_mask(request).pixels().clone();
  for (cv::Mat edge : {scope.row(0), scope.row(scope.rows - 1), scope.col(0), scope.col(scope.cols - 1)})
    edge.setTo(request.scope == Scope::edit_area ? 255 : 0);
  if (cv::countNonZero(scope) == 0) return std::nullopt;
  for (Image* image : {&request.ref, &request.edited}) *image = Image::from_rgb(image->rgb().clone().setTo(0, ~scope));
  request.scope = Scope::all;
  return request;
}

/// `score(request)` under the request's convention.
template <class Scorer>
Score by_convention(const Request& request, const Scorer& score) {
  if (!follows_pie_bench(request)) return score(request);
  const std::optional<Request> seen = blacked_out(request);
  return seen ? score(*seen) : Score::not_applicable("only the image's outermost pixels are in scope");
}

}  // namespace editgauge
