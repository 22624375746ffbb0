#pragma once

#include <editgauge/preparer.hpp>

#include "runner/entry.hpp"

namespace editgauge {

/// A member of the config's `prepare`, checked against its preparer's declaration.
class PreparationStep {
 public:
  PreparationStep(const PreparerConfig& config, const Registry& registry);

  /// Has whatever `work` throws say which preparer it was for.
  template <class Work>
  void with_context(Work work) const {
    editgauge::with_context(fmt::format("{}: the preparer {}", place_, declaration().key), work);
  }

  [[nodiscard]] const PreparerDeclaration& declaration() const { return registered->declaration; }

  /// Whether it could give the sample anything that it lacks.
  [[nodiscard]] bool applies_to(const Sample& sample) const;

  /// Whether the entry gets the null of a preparer that found nothing.
  [[nodiscard]] bool is_needed_by(const Entry& entry, const Sample& sample, NullKind setback) const;

  [[nodiscard]] PreparerRequest request_for(const Sample& sample) const;

  /// Asks the preparer. Whatever goes wrong becomes a null, but for a FatalError.
  [[nodiscard]] Preparation prepare(const PreparerRequest& request) const;

  /// Everything that decides its findings: for people and for `compare`, and by content for the cache.
  [[nodiscard]] Json fingerprint() const;
  [[nodiscard]] std::string content_key() const;
  [[nodiscard]] std::string content_key(const PreparerRequest& request) const;

  const RegisteredPreparer* registered;
  Options options;
  double timeout;  ///< in seconds, for one pair
  std::shared_ptr<Instance> instance;

 private:
  std::string place_;
  Json stored_options_;
};

}  // namespace editgauge
