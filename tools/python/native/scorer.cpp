#include "scorer.hpp"

#include "job.hpp"
#include "support/system.hpp"

namespace editgauge::python {

Json Scorer::load(const Source& source, const PipelineSettings& settings, bool with_flags) {
  const Config config = source.read();
  conventions_ = pair_conventions(config);
  dataset_ = {.convention = conventions_.convention(), .decoding = config.decoding};
  pipeline_.emplace(config, settings, reporter()).load_models();
  scorer_.emplace(*pipeline_, dataset_, ScorerSettings{.flags = with_flags, .watch = watch_});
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

Pair Scorer::read(const Row& row, const PairImages& images) {
  const std::scoped_lock lock(mutex_);
  if (!reader_) {
    const RowExpectations expected{
        .needs_edited = false, .declared_format = conventions_.box_format, .needs_ref = false};
    reader_.emplace("pair", expected, reporter());
  }
  Pair pair = reader_->read(row);
  if (pair.malformed.empty() && !images.ref.content && pair.ref.empty()) pair.malformed = "the pair has no 'ref'";
  if (pair.malformed.empty() && !images.edited.content && pair.edited.empty())
    pair.malformed = "the pair has no 'edited'";
  return pair;
}

Scorer::Call& Scorer::call_for(const Source& source) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Call>& call = calls_[source.text.value()];
  if (!call) call = std::make_unique<Call>(pipeline_->side_entry(source.read().entries.front()));
  if (!call->scorer)
    call->scorer.emplace(*pipeline_, dataset_,
                         ScorerSettings{.flags = false, .entries = {&call->entry, 1}, .watch = watch_});
  return *call;
}

Json Scorer::score(const Row& row, const PairImages& images, const std::optional<Source>& call) {
  Call* own = call ? &call_for(*call) : nullptr;
  std::vector<Column> columns = pipeline_->columns();
  if (own != nullptr) columns.assign(1, {own->entry.name});
  const Pair pair = read(row, images);
  PairResult result = (own != nullptr ? *own->scorer : *scorer_)(pair, images);

  ConventionSurvey survey(dataset_.convention);
  if (pair.may_be_xywh && !result.facts.ref_size.empty()) survey.add(pair.boxes, result.facts.ref_size, true);
  if (const auto refusal = survey.refusal()) result.scores.assign(columns.size(), Score::failed(*refusal));

  Json record = result_record(result, columns);
  record["evidence"] = evidence_records(result, columns);
  record["prepared"] = result.facts.prepared;
  return record;
}

}  // namespace editgauge::python
