#include "matches/matches.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "config/yaml.hpp"
#include "runner/entry.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// GEditBench v2's order of names: by their numbers and words, whatever the case.
auto natural_place(const std::string& name) {
  static const std::regex token("([0-9]{1,18})|[a-z]{1,200}");
  const std::string plain = lower_case(name);
  std::vector<std::variant<std::int64_t, std::string>> tokens;
  for (std::sregex_iterator match(plain.begin(), plain.end(), token), end; match != end; ++match) {
    if ((*match)[1].matched) {
      tokens.emplace_back(std::stoll(match->str()));
    } else {
      tokens.emplace_back(match->str());
    }
  }
  return std::pair(tokens, name);
}

}  // namespace

Config config_for_matches(Config config, const Registry& registry, Reporter& reporter) {
  config.preparers.clear();
  std::vector<std::string> left_out;
  for (const DerivedEntry& entry : std::exchange(config.derived, {})) left_out.push_back(entry.column.name);
  for (EntryConfig& entry : std::exchange(config.entries, {})) {
    const Entry as_written(entry, registry);
    if (as_written.pipe_options.json().contains("pairwise"))
      entry.pipe_options.emplace(entry.pipe_options.begin(), parse_yaml_value("{pairwise: true}", entry.origin, false));
    if (Entry(entry, registry).metric->sees_target) {
      config.entries.push_back(std::move(entry));
    } else {
      left_out.push_back(entry.name);
    }
  }
  if (config.entries.empty())
    throw Error("{}: no entry compares two edits; use judge-pipe, or run the config and rank that run with --metric",
                config.name);
  if (!left_out.empty())
    reporter.warn(fmt::format("left out {}, as only a judge compares two edits", fmt::join(left_out, ", ")));
  return config;
}

Matches::Matches(const Dataset& edits, bool in_both_orders, Reporter& reporter)
    : dataset_{.file = edits.file, .folder = edits.folder, .decoding = edits.decoding, .readers = edits.readers},
      orders_(in_both_orders ? 2 : 1) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<Pair>> by_key;
  std::vector<std::string> faults;
  for (Pair pair : edits.pairs) {
    if (pair.malformed.empty() && pair.editor) {
      const auto [place, is_new] = places.try_emplace(pair.key, by_key.size());
      (is_new ? by_key.emplace_back() : by_key[place->second]).push_back(std::move(pair));
    } else {
      faults.push_back(pair.editor ? pair.malformed : fmt::format("'{}', which has no editor", pair.key));
    }
  }
  for (std::vector<Pair>& group : by_key) {
    std::ranges::sort(group, {}, [](const Pair& pair) { return natural_place(pair.editor.value_or("")); });
    for (auto first = group.begin(); first != group.end(); ++first) {
      for (auto second = first + 1; second != group.end(); ++second) {
        add(edits, *first, *second);
        if (in_both_orders) add(edits, *second, *first);
      }
    }
  }
  if (editors_.empty())
    throw Error("{}: no key has edits from two editors; give each row an editor, or give --edited NAME=WHERE for each",
                edits.file.string());
  if (!faults.empty())
    reporter.warn(fmt::format("left out {}. The first is {}", counted(faults.size(), "pair"), faults.front()));
}

void Matches::add(const Dataset& edits, const Pair& first, const Pair& second) {
  const auto& [a, b] = editors_.emplace_back(first.editor.value_or(""), second.editor.value_or(""));
  if (first.text().instruction != second.text().instruction) {
    throw Error("{}:{}: the key '{}' has another instruction on line {}; give each job its own key",
                edits.file.string(), second.line, first.key, first.line);
  }
  dataset_.pairs.push_back({.line = first.line,
                            .index = dataset_.pairs_in_input++,
                            .key = first.key,
                            .editor = a + " vs " + b,
                            .ref = first.ref,
                            .edited = edits.locate_edited(first),
                            .target = edits.locate_edited(second),
                            .meta = first.meta});
}

std::vector<Vote> Matches::votes(const StoredRun& run, Reporter& reporter) const {
  std::vector<Vote> votes;
  for (std::size_t column = 0; column < run.columns.size(); ++column) {
    for (std::size_t start = 0; start < editors_.size(); start += orders_) {
      const std::span orders = std::span(run.pairs).subspan(start, orders_);
      if (std::ranges::any_of(orders, [&](const StoredPair& match) { return match.value(column) == nullptr; }))
        continue;
      for (std::size_t place = start; const StoredPair& match : orders) {
        const auto& [a, b] = editors_[place++];
        votes.push_back({run.columns[column].name, match.key, a, b, winner_by(*match.value(column) - 0.5)});
      }
    }
  }
  const auto first = std::ranges::count(votes, Winner::a, &Vote::winner);
  const auto second = std::ranges::count(votes, Winner::b, &Vote::winner);
  if (orders_ == 2 && first + second >= 10 && std::max(first, second) > 3 * std::min(first, second))
    reporter.warn(fmt::format(
        "the judge chose the first edit {} times and the second {}, so it mostly goes by position", first, second));
  return votes;
}

}  // namespace editgauge
