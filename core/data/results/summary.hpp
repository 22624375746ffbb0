#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "dataset/shards.hpp"
#include "net/chat_meter.hpp"
#include "results/pair_result.hpp"
#include "statistics/estimate.hpp"

namespace editgauge {

/// Of the run folder as a whole. It rises when a reader of the old files would misread the new ones.
constexpr int run_format_version = 1;

struct Figures {
  std::optional<Estimate> estimate;  ///< none if nothing was scored
  std::size_t scored = 0;
  std::size_t not_applicable = 0;
  std::size_t failed = 0;

  /// The share of the pairs that have a score.
  [[nodiscard]] double coverage() const {
    return static_cast<double>(scored) / static_cast<double>(scored + not_applicable + failed);
  }
};

struct MetricSummary {
  Column column;
  Figures overall;
  std::map<std::string, Figures> by_editor;
  std::map<std::string, Figures> by_task;
  std::string first_failure;  ///< "KEY: REASON", for the earliest pair that failed
};

struct Work {
  std::size_t images_encoded = 0;   ///< by segmenters
  std::size_t images_embedded = 0;  ///< by other models
  std::size_t pairs_computed = 0;
  std::size_t pairs_cached = 0;
  double seconds = 0;
  ChatUsage chat;
};

struct Summary {
  std::size_t pairs = 0;
  std::size_t pairs_in_input = 0;  ///< more than `pairs` under --limit, or in a shard
  std::optional<ShardOfRun> shard;
  std::vector<MetricSummary> metrics;
  std::map<std::string, std::size_t> flags;  ///< how many pairs have each
  Work work;
  std::map<std::string, std::set<std::string>> served_models;  ///< by entry. They are written with the fingerprint
  Json fingerprint = Json::object();
};

/// The content of summary.json.
Json to_json(const Summary& summary);

/// Each metric's mean, interval and counts, in aligned columns.
std::string to_table(const Summary& summary);

/// Tells of failures, flags and the work that was done. False if the run is incomplete: a metric has scored less than
/// `min_coverage` of the pairs, or in a whole run none.
bool sum_up(const Summary& summary, const std::filesystem::path& folder, double min_coverage, Reporter& reporter);

}  // namespace editgauge
