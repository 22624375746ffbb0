#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "check/findings.hpp"
#include "config/config.hpp"
#include "runner/pipeline.hpp"

namespace editgauge {

struct CheckSettings {
  std::filesystem::path config;
  std::vector<std::string> overrides;
  DatasetArguments dataset;
  PipelineSettings pipeline;
  bool deep = false;  ///< decode every image, and load the models that need no download
};

/// Everything that would go wrong in a run, or surprise. It downloads nothing, and unless `deep` opens no back end.
Findings check(const CheckSettings& settings);

/// What an entry of the config asks of a pair.
struct Demand {
  View view;
  Metric metric;
  Options init_config;
  Options runtime_params;
  bool finds_boxes = false;  ///< a preparer will, for a pair that has none
};

void check_pairs(const Dataset& dataset, const std::vector<Demand>& demands, const CheckSettings& settings,
                 Findings& findings);

/// Counts the calls to servers that a run would make, and makes one of them.
void check_calls(const Config& config, const Dataset& dataset, PipelineSettings settings, Findings& findings);

}  // namespace editgauge
