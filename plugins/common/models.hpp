#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <editgauge/context.hpp>
#include <opencv2/core.hpp>

// What the pipes on models share.
namespace editgauge {

inline bool names_model(const Options& options) { return options.has("model_path") || options.has("backend"); }

/// model_options(), whose help names the default that or_model() gives.
inline std::vector<Option> model_options_for(std::string_view what, std::string_view usual) {
  std::vector<Option> options = model_options();
  options.front().help = usual.empty() ? std::string(what) : fmt::format("{} ({} if unset)", what, usual);
  return options;
}

inline Options or_model(const Options& options, const std::string& usual) {
  Json values = options.json();
  if (!names_model(options)) values["model_path"] = usual;
  return Options(values);
}

inline double cosine(const cv::Mat1f& first, const cv::Mat1f& second) {
  return std::clamp(first.dot(second) / std::max(cv::norm(first) * cv::norm(second), 1e-12), -1.0, 1.0);
}

/// Each row at a length of 1.
inline cv::Mat1f unit_rows(const cv::Mat1f& vectors) {
  cv::Mat1f result = vectors.clone();
  for (int row = 0; row < result.rows; ++row) cv::normalize(result.row(row), result.row(row));
  return result;
}

}  // namespace editgauge
