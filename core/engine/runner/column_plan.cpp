#include "runner/column_plan.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace editgauge {

ColumnPlan::ColumnPlan(const Config& config, std::span<const Entry> entries) {
  std::vector<Column> known;
  const auto place_of = [&](const std::string& name) {
    return static_cast<std::size_t>(std::ranges::find(known, name, &Column::name) - known.begin());
  };
  for (const Entry& entry : entries) known.push_back({entry.name, entry.direction, entry.metric->range});
  for (const DerivedEntry& entry : config.derived) {
    std::vector<std::size_t> terms;
    std::ranges::transform(entry.formula.terms(), std::back_inserter(terms), place_of);
    if (std::ranges::count(terms, known.size()) > 0) continue;
    steps_.push_back({entry, terms});
    known.push_back(entry.column);
  }
  for (std::size_t place = 0; place < known.size(); ++place) sources_.push_back(place);
  std::ranges::stable_sort(sources_, {},
                           [&](std::size_t place) { return std::ranges::find(config.entry_names, known[place].name); });
  for (const std::size_t place : sources_) columns_.push_back(known[place]);
}

std::string ColumnPlan::identity() const {
  Json parts = Json::array();
  for (const Column& column : columns_) parts.push_back(column.name);
  for (const Step& step : steps_) parts.push_back(step.entry.formula.text());
  return to_text(parts);
}

Score ColumnPlan::derive(const Step& step, std::span<const Score> scores) {
  const auto& [column, origin, formula] = step.entry;
  std::optional<Null> null;
  std::vector<double> values;
  Json terms;
  for (std::size_t i = 0; i < step.terms.size(); ++i) {
    const Score& term = scores[step.terms[i]];
    terms[formula.terms()[i]] = values.emplace_back(term.value().value_or(0));
    // A failure must not hide behind a term that does not apply.
    if (const Null* own = term.null(); own != nullptr && (!null || own->kind > null->kind))
      null = Null{own->kind, fmt::format("{}: {}", formula.terms()[i], own->reason)};
  }
  if (null) return Score(*null);
  const double value = formula(values);
  Score score = value;
  if (std::isnan(value)) {
    score = Score::failed("the formula has no finite value, as after a division by 0");
  } else if (!is_within(column.range, value)) {
    score = Score::failed("the formula's value is outside its range; correct or remove that");
  }
  score.evidence.facts = {{"terms", terms}};
  return score;
}

std::vector<Score> ColumnPlan::complete(std::vector<Score> scores) const {
  for (const Step& step : steps_) scores.push_back(derive(step, scores));
  std::vector<Score> in_order;
  for (const std::size_t place : sources_) in_order.push_back(std::move(scores[place]));
  return in_order;
}

Json ColumnPlan::complete(const Json& fingerprints) const {
  Json all = Json::object();
  for (const Column& column : columns_) all[column.name] = member_or_null(fingerprints, column.name);
  for (const Step& step : steps_) {
    Json& own = all[step.entry.column.name] = {{"pipe_name", nullptr},
                                               {"metric", "formula"},
                                               {"formula", step.entry.formula.text()},
                                               {"terms", step.entry.formula.terms()},
                                               {"metric_version", 1},
                                               {"scope", "all"},
                                               {"role", nullptr},
                                               {"against", "ref"},
                                               {"init_config", Json::object()},
                                               {"options", Json::object()},
                                               {"models", Json::array()}};
    for (const char* of_the_run : {"decoding", "background", "flags_version"})
      own[of_the_run] = fingerprints.front().at(of_the_run);
  }
  return all;
}

}  // namespace editgauge
