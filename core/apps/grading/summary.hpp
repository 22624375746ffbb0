#pragma once

#include <editgauge/json.hpp>
#include <span>
#include <string>

#include "grading/graded_model.hpp"

namespace editgauge::grading {

constexpr int grading_format_version = 1;

/// What tells this summary.json from a run's.
constexpr const char* summary_kind = "segmenter-eval";

Json summary_of(std::span<const GradedModel> models, std::span<const TruthSet> sets, const Settings& settings,
                int threads);

/// The lines of objects.jsonl.
std::string object_lines(const GradedModel& graded_model, std::span<const TruthSet> sets);

}  // namespace editgauge::grading
