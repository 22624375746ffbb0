#pragma once

#include <editgauge/pipe.hpp>
#include <memory>
#include <string>
#include <variant>

#include "config/config.hpp"
#include "registry/registry.hpp"
#include "runner/instance.hpp"
#include "sample/sample.hpp"
#include "support/system.hpp"

namespace editgauge {

/// With room for the rounding of fp32, by which a cosine can pass 1.
bool is_within(const Range& range, double value);

/// An entry of the config, checked against its pipe's declaration: one column of the results.
struct Entry {
  Entry(const EntryConfig& config, const Registry& registry);

  /// Has whatever `work` throws say which entry it was for.
  template <class Work>
  void with_context(Work work) const {
    editgauge::with_context(fmt::format("{}: {} ({})", place, name, registered->declaration.key), work);
  }

  /// A warning for each key of the config that the metric makes no use of.
  [[nodiscard]] std::vector<std::string> keys_without_effect() const;

  /// Does nothing once they are loaded. What it throws must stop the run, not fail a pair.
  void load_models() const;

  /// What the entry sees of a sample, or the null that it gets without the pipe.
  [[nodiscard]] std::variant<Request, Score> request_for(const Sample& sample) const;

  /// Asks the pipe. Whatever goes wrong becomes a null, but for a FatalError.
  [[nodiscard]] Score score(const Request& request) const;

  /// Everything that decides its numbers: for people and for `compare`, and by content for the cache.
  [[nodiscard]] Json fingerprint() const;
  [[nodiscard]] std::string content_key() const;

  std::string name;
  std::string place;
  const RegisteredPipe* registered;
  std::shared_ptr<const Metric> metric;
  Options pipe_options;
  Options metric_options;
  Json metric_options_by_content;
  Json init_config;     ///< to store: with each reference to the environment in place of its value
  Json runtime_params;  ///< likewise
  View view;
  Scope written_scope;  ///< the config's, even if the metric ignores it
  Direction direction;
  double timeout;  ///< in seconds, for one pair
  Decoding decoding;
  std::shared_ptr<Instance> instance;
};

}  // namespace editgauge
