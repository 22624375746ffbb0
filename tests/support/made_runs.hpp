#pragma once

#include <string>
#include <vector>

#include "results/stored_run.hpp"

namespace editgauge::test {

/// A run in memory, without pairs, whose entries are all measured alike and better when higher.
inline StoredRun made_run(const std::string& name, const std::vector<std::string>& entries = {"iou"}) {
  StoredRun run{.folder = name};
  for (const std::string& entry : entries) {
    run.columns.push_back({entry, Direction::higher, {0, 1}});
    run.summary["fingerprint"][entry] = Json::parse(R"({
      "pipe_name": "sam-pipe", "metric": "iou", "metric_version": 1, "scope": "all", "role": null, "against": "ref",
      "init_config": {"model_path": "/a/model.pt"}, "runtime_params": {}, "options": {"runtime_params.size": 11},
      "models": [{"backend": "sam2", "architecture": "tiny", "weights_sha256": "aa", "device": "cpu",
                  "precision": "fp32"}]})");
  }
  return run;
}

/// Its key is its index, and its edit is a file that no other run has.
inline StoredPair& add_pair(StoredRun& run, std::size_t reference, const std::vector<double>& scores) {
  const std::string key = std::to_string(run.pairs.size());
  return run.pairs.emplace_back(StoredPair{.key = key,
                                           .scores = {scores.begin(), scores.end()},
                                           .ref = {"ref", std::to_string(reference)},
                                           .edited = {"edit", run.folder.string() + key},
                                           .size = {40, 30},
                                           .was_decoded = true,
                                           .boxes = {{0, 0, 10, 10}, {5, 5, 20, 20}}});
}

}  // namespace editgauge::test
