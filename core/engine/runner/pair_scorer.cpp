#include "runner/pair_scorer.hpp"

#include <algorithm>
#include <editgauge/stage.hpp>

#include "config/secrets.hpp"
#include "registry/code_digest.hpp"
#include "sample/flags.hpp"
#include "sample/preparation.hpp"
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

Score redacted(Score score) {
  if (Null* null = score.null()) null->reason = without_secrets(null->reason);
  redact(score.evidence.facts);
  for (BoxEvidence& box : score.evidence.boxes) {
    box.skipped = without_secrets(box.skipped);
    redact(box.facts);
  }
  return score;
}

Preparation redacted(Preparation found) {
  for (FoundObject& object : found.objects) object.label = without_secrets(object.label);
  if (found.null) found.null->reason = without_secrets(found.null->reason);
  redact(found.facts);
  return found;
}

bool is_a_failure(const Json& findings) {
  return findings.contains("null") && null_from(findings.at("null")).kind == NullKind::failed;
}

}  // namespace

PairScorer::PairScorer(Pipeline& pipeline, const Dataset& dataset, ScorerSettings settings)
    : pipeline_(pipeline),
      settings_(std::move(settings)),
      loader_(dataset),
      allowance_(pipeline.cache().longest_wait()),
      gives_columns_(settings_.entries.empty()),
      cores_(pipeline.scorers()) {
  const Stage stage("hash code");
  if (gives_columns_) settings_.entries = pipeline.entries();
  if (!settings_.watch) settings_.watch = std::make_shared<Watch>();
  for (const Entry& entry : settings_.entries) decoding_timeout_ = std::max(decoding_timeout_, entry.timeout);
  const auto add_key = [&](const auto& user) {
    user.with_context([&] { keys_.push_back(sha256(user.content_key())); });
  };
  std::ranges::for_each(settings_.entries, add_key);
  std::ranges::for_each(pipeline.preparers(), add_key);
}

std::string PairScorer::identity() const { return sha256(to_text(keys_)); }

std::string PairScorer::facts_key(const PairText& text) const {
  Json key{"facts", core_digest(), settings_.flags};
  for (std::size_t place = settings_.entries.size(); const PreparationStep& preparer : pipeline_.preparers()) {
    const PreparerDeclaration& declared = preparer.declaration();
    key.push_back({keys_[place++], text.only(declared.reads).fields(), text.only(declared.gives_text).fields()});
  }
  return to_text(key);
}

std::string PairScorer::score_key(std::size_t entry, const PairText& text, const Json& prepared) const {
  return to_text({"score", keys_[entry], text.only(settings_.entries[entry].view.reads).fields(), prepared});
}

LoadedPair PairScorer::load(const Pair& pair, PairImages held) {
  LoadedPair loaded{.result = {.pair = &pair}};
  PairResult& result = loaded.result;
  const Watch::Guard guard(*settings_.watch, {.pair = pair.index}, decoding_timeout_, allowance_);
  try {
    if (const std::string* verdict = settings_.watch->verdict({.pair = pair.index}))
      throw Error("reading the pair's images {}", *verdict);
    const PairImages images = loader_.read(result, std::move(held));
    if (pipeline_.cache().enabled()) loaded.key = loader_.content_key(pair, images);
    if (loaded.key && !settings_.keeps_sample && recall(loaded)) return loaded;

    loaded.sample = loader_.decode(images, result);
    if (settings_.flags) note_flags(*loaded.sample, result.facts);
  } catch (...) {
    loaded.failure = describe_current_exception();
    result.scores.assign(settings_.entries.size(), Score::failed(loaded.failure));
  }
  return loaded;
}

bool PairScorer::recall(LoadedPair& loaded) const {
  const PairText text = loaded.result.pair->text();
  const std::optional<Json> facts = pipeline_.cache().get(facts_key(text), *loaded.key);
  std::vector<Score> scores;
  while (facts && scores.size() < settings_.entries.size()) {
    const auto kept = pipeline_.cache().get(score_key(scores.size(), text, facts->at("prepared")), *loaded.key);
    if (!kept) return false;
    scores.push_back(score_from(*kept));
  }
  if (!facts) return false;
  loaded.result.facts = facts_from(*facts);
  loaded.result.scores = std::move(scores);
  loaded.result.is_cached = true;
  return true;
}

void PairScorer::score(LoadedPair& loaded) {
  std::vector<Score>& scores = loaded.result.scores;
  if (scores.empty()) ask_pipes(loaded);
  if (gives_columns_) scores = pipeline_.plan().complete(std::move(scores));
}

void PairScorer::ask_pipes(LoadedPair& loaded) {
  PairResult& result = loaded.result;
  const auto embeddings = pipeline_.lease();
  Sample& sample = loaded.sample.value();
  const PairText text = sample.text;
  const std::vector<std::optional<Null>> unprepared = prepare(sample, result);

  Cache& cache = pipeline_.cache();
  const auto may_be_cached = [](const auto& user) { return user.instance->may_be_cached(); };
  if (loaded.key && sample.mask.failure.empty() && std::ranges::none_of(result.facts.prepared, is_a_failure) &&
      std::ranges::all_of(pipeline_.preparers(), may_be_cached))
    cache.put(facts_key(text), to_json(result.facts), *loaded.key);
  for (std::size_t i = 0; i < settings_.entries.size(); ++i) {
    const std::string key = loaded.key ? score_key(i, text, result.facts.prepared) : "";
    if (const auto kept = loaded.key ? cache.get(key, *loaded.key) : std::nullopt) {
      result.scores.push_back(score_from(*kept));
      continue;
    }
    const Score& score = result.scores.emplace_back(
        unprepared[i] ? Score(*unprepared[i]) : compute(sample, {result.pair->index, static_cast<int>(i)}));
    if (loaded.key && is_lasting(score, sample) && may_be_cached(settings_.entries[i]))
      cache.put(key, to_json(score), *loaded.key);
  }
}

PairResult PairScorer::operator()(const Pair& pair, PairImages held) {
  LoadedPair loaded = load(pair, std::move(held));
  score(loaded);
  return std::move(loaded.result);
}

// Gives, for each entry, the null of the first preparer that it needed and that found nothing.
std::vector<std::optional<Null>> PairScorer::prepare(Sample& sample, PairResult& result) const {
  std::vector<std::pair<const PreparationStep*, Null>> without_findings;
  for (int place = static_cast<int>(settings_.entries.size());
       const PreparationStep& preparer : pipeline_.preparers()) {
    const Step step{result.pair->index, place++};
    if (!preparer.applies_to(sample)) continue;
    // From the stored form, so that a cached finding and the report give just the same sample.
    Json& findings = result.facts.prepared[preparer.declaration().key] = findings_of(preparer, sample, step);
    try {
      apply(preparer.declaration().key, findings, sample);
    } catch (const Error& fault) {
      findings = to_json(Preparation{.null = Null{NullKind::failed, fault.what()}});
    }
    if (findings.contains("null")) without_findings.emplace_back(&preparer, null_from(findings.at("null")));
  }
  if (sample.covered) result.facts.flags.emplace_back("aligned");
  std::vector<std::optional<Null>> nulls(settings_.entries.size());
  for (const auto& [preparer, null] : without_findings) {
    for (std::size_t i = 0; i < nulls.size(); ++i) {
      if (!nulls[i] && preparer->is_needed_by(settings_.entries[i], sample, null.kind))
        nulls[i] = Null{null.kind, fmt::format("{}: {}", preparer->declaration().key, null.reason)};
    }
  }
  return nulls;
}

Json PairScorer::findings_of(const PreparationStep& preparer, const Sample& sample, Step step) const {
  const Watch& watch = *settings_.watch;
  if (const std::string* verdict = watch.verdict(step))
    return to_json(Preparation{.null = Null{NullKind::failed, "it " + *verdict}});
  const PreparerRequest request = preparer.request_for(sample);
  Cache& cache = pipeline_.cache();
  const std::string key = cache.enabled() ? preparer.content_key(request) : "";
  if (auto kept = cache.get(key)) return std::move(*kept);

  watch.while_loading([&] { preparer.with_context([&] { preparer.instance->load_models(); }); });
  const auto turn = preparer.instance->turn();
  const auto permit = permit_for(*preparer.instance);
  const Watch::Guard guard(watch, step, preparer.timeout, allowance_);
  Json findings = to_json(redacted(preparer.prepare(request)), preparer.declaration());
  if (cache.enabled() && !is_a_failure(findings) && preparer.instance->may_be_cached()) cache.put(key, findings);
  return findings;
}

std::optional<Permit> PairScorer::permit_for(const Instance& instance) const {
  if (instance.concurrency() > 0 || pipeline_.concurrency() == 0) return std::nullopt;
  return std::optional<Permit>(std::in_place, cores_);
}

Score PairScorer::compute(const Sample& sample, Step step) const {
  const Watch& watch = *settings_.watch;
  const Entry& entry = settings_.entries[static_cast<std::size_t>(step.entry)];
  if (const std::string* verdict = watch.verdict(step))
    return Score::failed(fmt::format("{} {}", entry.registered->declaration.key, *verdict));
  auto request = entry.request_for(sample);
  if (Score* null = std::get_if<Score>(&request)) return std::move(*null);
  watch.while_loading([&] { entry.load_models(); });
  const auto turn = entry.instance->turn();
  const auto permit = permit_for(*entry.instance);
  const Watch::Guard guard(watch, step, entry.timeout, allowance_);
  return redacted(entry.score(std::get<Request>(request)));
}

}  // namespace editgauge
