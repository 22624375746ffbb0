#pragma once

#include "helpers.hpp"

namespace editgauge::test {

/// An entry of sam-pipe, for a Scorer. `params` is the YAML inside `runtime_params: {…}`.
inline std::string sam_entry(const std::string& metric, const std::string& params = "",
                             const std::string& backend = "fake") {
  return fmt::format("{}: {{pipe_name: sam-pipe, init_config: {{backend: {}}}, runtime_params: {{{}}}}}", metric,
                     backend, params);
}

inline std::string all_sam_entries(const std::string& params = "") {
  std::string entries;
  for (const char* metric : {"iou", "stable_iou", "refined_iou", "dice", "boundary_iou", "area_ratio", "centroid_shift",
                             "shape_iou", "presence"})
    entries += sam_entry(metric, params) + ", ";
  return entries;
}

inline Score sam_score(const std::string& metric, const Sample& sample, const std::string& params = "") {
  return Scorer(sam_entry(metric, params))(sample);
}

inline doctest::Approx exactly(double value) { return doctest::Approx(value).epsilon(tolerance::arithmetic); }

}  // namespace editgauge::test
