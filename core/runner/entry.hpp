#pragma once

#include <editgauge/pipe.hpp>
#include <memory>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "models/model_pool.hpp"
#include "registry/registry.hpp"
#include "runner/sample.hpp"

namespace editgauge {

/// A pipe that has been made, with the models that it asked for.
struct PipeInstance {
  std::unique_ptr<Context> context;
  std::unique_ptr<Pipe> pipe;
  std::vector<std::shared_ptr<PooledModel>> models;
};

/// An entry of the config, checked against its pipe's declaration: one column of the results.
struct Entry {
  Entry(const EntryConfig& config, const Registry& registry);

  /// Never throws: whatever goes wrong becomes a null.
  [[nodiscard]] Score score(const Sample& sample) const;

  /// Everything that decides its numbers.
  [[nodiscard]] Json fingerprint() const;

  std::string name;
  std::string place;
  const RegisteredPipe* registered;
  const Metric* metric;
  Options pipe_options;
  Options metric_options;
  Scope scope;
  Direction direction;
  std::shared_ptr<PipeInstance> instance;
};

}  // namespace editgauge
