#include "scorer.hpp"

#include "job.hpp"
#include "sample/flags.hpp"
#include "support/system.hpp"

namespace editgauge::python {

Json Scorer::load(const Source& source, const PipelineSettings& settings) {
  const Config config = source.read();
  settings_ = pair_conventions(config);
  dataset_ = {.convention = settings_.convention(), .decoding = config.decoding};
  pipeline_.emplace(config, settings, reporter()).load_models();
  return {{"fingerprints", pipeline_->fingerprints()}, {"at_once", pipeline_->scorers()}};
}

Json Scorer::load_pipe(const Source& source, const PipelineSettings& settings) {
  Config config = source.read();
  const EntryConfig entry = std::exchange(config.entries, {}).front();
  Json names = Json::array();
  for (const Metric& metric : pipeline_.emplace(config, settings, reporter()).load_pipe(entry).metrics) {
    names.push_back(metric.name);
    for (const std::string& alias : metric.aliases) names.push_back(alias);
  }
  return names;
}

Pair Scorer::read(const Row& row, const HeldImages& images) {
  const std::scoped_lock lock(mutex_);
  if (!reader_) {
    const RowExpectations expected{
        .needs_edited = false, .declared_format = settings_.box_format, .needs_ref = false};
    reader_.emplace("pair", expected, reporter());
  }
  Pair pair = reader_->read(row);
  if (pair.malformed.empty() && !images.ref && pair.ref.empty()) pair.malformed = "the pair has no 'ref'";
  if (pair.malformed.empty() && !images.edited && pair.edited.empty()) pair.malformed = "the pair has no 'edited'";
  return pair;
}

const Entry& Scorer::side_entry(const Source& source) {
  const std::scoped_lock lock(mutex_);
  const std::string& text = source.text.value();
  if (const auto known = side_entries_.find(text); known != side_entries_.end()) return known->second;
  return side_entries_.emplace(text, pipeline_->side_entry(source.read().entries.front())).first->second;
}

template <class Measure>
Json Scorer::score_with(const Row& row, const HeldImages& images, std::span<const Column> columns, Measure measure) {
  const Pair pair = read(row, images);
  PairResult result{.pair = &pair};
  std::optional<Sample> sample;
  try {
    // One for each pair: a file may have changed since the last.
    Loader loader(dataset_);
    sample = loader.decode(loader.read(result), result, images);
    if (pair.may_be_xywh) {
      ConventionSurvey survey(dataset_.convention);
      survey.add(pair.boxes, sample->ref.size(), true);
      if (const auto refusal = survey.refusal()) throw Error("{}", *refusal);
    }
  } catch (...) {
    sample.reset();
    result.scores.assign(columns.size(), to_json(Score::failed(describe_current_exception())));
  }
  if (sample) {
    for (const Score& found : measure(*sample, result.facts)) result.scores.push_back(to_json(found));
  }
  Json record = result_record(result, columns);
  record["evidence"] = evidence_records(result, columns);
  return record;
}

Json Scorer::score(const Row& row, const HeldImages& images, bool with_flags) {
  return score_with(row, images, pipeline_->columns(), [&](const Sample& sample, PairFacts& facts) {
    if (with_flags) note_flags(sample, facts);
    return pipeline_->score(sample);
  });
}

Json Scorer::score(const Row& row, const HeldImages& images, const Source& source) {
  const Entry& entry = side_entry(source);
  return score_with(row, images, std::array{Column{entry.name}},
                    [&](const Sample& sample, PairFacts& /*facts*/) { return std::array{entry.score(sample)}; });
}

}  // namespace editgauge::python
