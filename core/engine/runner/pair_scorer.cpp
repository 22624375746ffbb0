#include "runner/pair_scorer.hpp"

#include <algorithm>
#include <editgauge/stage.hpp>

#include "registry/code_digest.hpp"
#include "sample/flags.hpp"
#include "support/hash.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// Whether another try would give the same. What failed, in whole or in part, may have a cause outside the key.
bool is_lasting(const Score& score, const Sample& sample) {
  const bool has_failed = score.null() != nullptr && score.null()->kind == NullKind::failed;
  const auto was_sound_but_skipped = [&](const BoxEvidence& evidence) {
    return !evidence.skipped.empty() && !evidence.box.defect(sample.ref.size());
  };
  return !has_failed && sample.mask.failure.empty() &&
         std::ranges::none_of(score.evidence.boxes, was_sound_but_skipped);
}

}  // namespace

PairScorer::PairScorer(Pipeline& pipeline, const Dataset& dataset, const Watch& watch)
    : pipeline_(pipeline),
      dataset_(dataset),
      watch_(watch),
      loader_(dataset),
      decoding_timeout_(std::ranges::max_element(pipeline.entries(), {}, &Entry::timeout)->timeout),
      allowance_(pipeline.cache().longest_wait()) {
  const Stage stage("hash code");
  facts_key_ = fmt::format("facts {} ", core_digest());
  for (const Entry& entry : pipeline.entries()) {
    entry.on_its_behalf([&] { entry_keys_.push_back(fmt::format("score {} ", entry.content_key())); });
  }
}

std::string PairScorer::identity() const { return sha256(to_text(entry_keys_)); }

LoadedPair PairScorer::load(std::size_t index) {
  LoadedPair loaded{.result = {.index = index,
                               .pair = &dataset_.pairs[index],
                               .scores = std::vector<Json>(pipeline_.entries().size())}};
  PairResult& result = loaded.result;
  const Watch::Guard guard(watch_, {.pair = result.pair->index}, decoding_timeout_, allowance_);
  try {
    if (const std::string* verdict = watch_.verdict({.pair = result.pair->index}))
      throw Error("reading the pair's images {}", *verdict);
    const PairFiles files = loader_.read(result);
    if (pipeline_.cache().enabled()) loaded.key = loader_.content_key(*result.pair, files);
    if (loaded.key) recall(loaded);
    if (result.is_cached) return loaded;

    loaded.sample = loader_.decode(files, result);
    note_flags(*loaded.sample, result.facts);
    if (loaded.key && loaded.sample->mask.failure.empty())
      pipeline_.cache().put(facts_key_, to_json(result.facts), *loaded.key);
  } catch (...) {
    std::ranges::fill(result.scores, to_json(Score::failed(describe_current_exception())));
  }
  return loaded;
}

void PairScorer::recall(LoadedPair& loaded) {
  PairResult& result = loaded.result;
  for (std::size_t i = 0; i < result.scores.size(); ++i) {
    result.scores[i] = pipeline_.cache().get(entry_keys_[i], *loaded.key).value_or(Json());
  }
  if (std::ranges::any_of(result.scores, &Json::is_null)) return;
  if (const auto facts = pipeline_.cache().get(facts_key_, *loaded.key)) {
    result.facts = facts_from(*facts);
    result.is_cached = true;
  }
}

PairResult PairScorer::score(LoadedPair loaded) {
  const auto embeddings = pipeline_.lease();
  PairResult& result = loaded.result;
  for (std::size_t i = 0; i < result.scores.size(); ++i) {
    if (!result.scores[i].is_null()) continue;
    const Score score = compute(loaded.sample.value(), {result.pair->index, static_cast<int>(i)});
    result.scores[i] = to_json(score);
    if (loaded.key && is_lasting(score, *loaded.sample))
      pipeline_.cache().put(entry_keys_[i], result.scores[i], *loaded.key);
  }
  return std::move(result);
}

Score PairScorer::compute(const Sample& sample, Step step) const {
  const Entry& entry = pipeline_.entries()[static_cast<std::size_t>(step.entry)];
  if (const std::string* verdict = watch_.verdict(step)) {
    return Score::failed(fmt::format("{} {}", entry.registered->declaration.key, *verdict));
  }
  auto request = entry.request_for(sample);
  if (Score* null = std::get_if<Score>(&request)) return std::move(*null);
  watch_.while_loading([&] { entry.load_models(); });
  const Watch::Guard guard(watch_, step, entry.timeout, allowance_);
  return entry.score(std::get<Request>(request));
}

}  // namespace editgauge
