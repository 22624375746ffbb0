#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <numeric>
#include <random>

#include "export/formats.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace editgauge {
namespace {

constexpr double preference_tolerance = 1e-6;

/// A metric, with the sign that makes more of it better.
struct Merit {
  [[nodiscard]] std::optional<double> of(const Listing& listing) const {
    const double* value = listing.value(column);
    return value != nullptr ? std::optional(sign * *value) : std::nullopt;
  }

  /// 1, -1, or 0 if they are level or one has no score.
  [[nodiscard]] int vote(const Listing& first, const Listing& second) const {
    const double lead = of(first).value_or(NAN) - of(second).value_or(NAN);
    return lead > preference_tolerance ? 1 : lead < -preference_tolerance ? -1 : 0;
  }

  Column column;
  double sign = 1;
};

struct Primary {
  Merit merit;
  double elite = 0.8;  ///< as z-scores
  double failure = -0.5;
};

struct PreferenceRules {
  std::vector<Primary> primaries;
  std::vector<Merit> secondaries;
};

/// The first entry of each scope is a primary.
PreferenceRules rules_of_run(const Roster& roster) {
  PreferenceRules rules;
  std::set<std::string> scopes;
  for (const Column& column : roster.columns) {
    if (column.direction == Direction::none) continue;
    const Merit merit{column, column.direction == Direction::lower ? -1.0 : 1.0};
    const Json& fingerprint = fingerprint_of(roster.listings.front(), column);
    if (scopes.insert(plain_text(fingerprint.value("written_scope", fingerprint.at("scope")))).second) {
      rules.primaries.push_back({merit});
    } else {
      rules.secondaries.push_back(merit);
    }
  }
  return rules;
}

PreferenceRules rules_for_task(const Json& file, const std::string& task, const Roster& roster) {
  if (!file.contains(task)) throw Error("it has no rules for the task '{}'; add them, or leave out --rules", task);
  PreferenceRules rules;
  for (const Json& area : file.at(task)) {
    const Primary usual;
    rules.primaries.push_back({{roster.column(area.at("primary_key")), area.at("primary_direction")},
                               area.value("threshold_elite", usual.elite),
                               area.value("threshold_failure", usual.failure)});
    for (const Json secondaries = area.value("secondary_constraints", Json::object());
         const auto& [entry, sign] : secondaries.items())
      rules.secondaries.push_back({roster.column(entry), sign});
  }
  return rules;
}

enum class Tier : std::uint8_t { elite, normal, failure };

struct TieredEdit {
  Listing listing;
  Tier tier = Tier::elite;
  double mean_z = 0;  ///< over the primaries that vary
};

/// None, if no primary varies.
std::vector<TieredEdit> tiers_of(std::span<const Listing> group, const PreferenceRules& rules) {
  std::vector<TieredEdit> edits;
  for (const Listing& listing : group) {
    if (std::ranges::all_of(rules.primaries,
                            [&](const Primary& primary) { return primary.merit.of(listing).has_value(); }))
      edits.push_back({listing});
  }
  const auto count = static_cast<double>(edits.size());
  int varying = 0;
  for (const auto& [merit, elite, failure] : rules.primaries) {
    std::vector<double> values;
    for (const TieredEdit& one : edits) values.push_back(merit.of(one.listing).value_or(0));
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    for (double& value : values) value -= mean;
    const double deviation = std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count);
    const bool varies = deviation >= preference_tolerance;
    varying += varies ? 1 : 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double z = varies ? values[i] / deviation : 0;
      edits[i].mean_z += z;
      edits[i].tier = std::max(edits[i].tier, z <= failure ? Tier::failure : z <= elite ? Tier::normal : Tier::elite);
    }
  }
  if (varying == 0) return {};
  for (TieredEdit& one : edits) one.mean_z /= varying;
  return edits;
}

bool is_clearly_better(const Listing& winner, const Listing& loser, const PreferenceRules& rules) {
  int votes = 0;
  for (const Merit& merit : rules.secondaries) votes += merit.vote(winner, loser);
  return (rules.secondaries.empty() || votes > 0) && std::ranges::none_of(rules.primaries, [&](const Primary& primary) {
           return primary.merit.vote(winner, loser) < 0;
         });
}

/// Each is a winner and a loser.
std::vector<std::pair<Listing, Listing>> preferences_in(std::span<const Listing> group, const PreferenceRules& rules,
                                                        bool only_head_and_tail) {
  struct Pairing {
    Tier better;
    Tier worse;
    double least_lead;
  };
  constexpr std::array pairings{Pairing{Tier::elite, Tier::failure, 0}, Pairing{Tier::normal, Tier::failure, 0},
                                Pairing{Tier::elite, Tier::normal, 0.3}};
  const std::vector<TieredEdit> edits = tiers_of(group, rules);
  std::vector<std::pair<Listing, Listing>> found;
  for (const auto& [better, worse, least_lead] : std::span(pairings).first(only_head_and_tail ? 1 : pairings.size())) {
    for (const TieredEdit& winner : edits) {
      for (const TieredEdit& loser : edits) {
        if (winner.tier == better && loser.tier == worse && winner.mean_z - loser.mean_z >= least_lead &&
            is_clearly_better(winner.listing, loser.listing, rules))
          found.emplace_back(winner.listing, loser.listing);
      }
    }
  }
  return found;
}

}  // namespace

std::string as_preferences(const Roster& roster, const std::filesystem::path& rules_file, bool only_head_and_tail) {
  const std::string text = rules_file.empty() ? "{}" : read_text(rules_file);
  std::map<std::string, PreferenceRules> by_task;
  try {
    const Json file = parse_json(text);
    for (const Listing& listing : roster.listings) {
      if (const std::string& task = listing.pair().text.task; !by_task.contains(task))
        by_task[task] = rules_file.empty() ? rules_of_run(roster) : rules_for_task(file, task, roster);
    }
  } catch (const Json::exception& fault) {
    throw Error("{}: {}; write it as GEditBench v2's data_construction_configs.json", rules_file.string(),
                fault.what());
  } catch (const Error& fault) {
    throw Error("{}: {}", rules_file.string(), fault.what());
  }

  Json pairs = Json::array();
  std::mt19937 sides(42);  // NOLINT(bugprone-random-generator-seed): the same run must give the same file
  for (const std::vector<Listing>& group : by_key(roster)) {
    for (const auto& [winner, loser] :
         preferences_in(group, by_task.at(group.front().pair().text.task), only_head_and_tail)) {
      const bool winner_is_first = sides() % 2 == 0;
      const auto [first, second] = winner_is_first ? std::pair(winner, loser) : std::pair(loser, winner);
      pairs.push_back({{"edited_image_paths", Json::array({first.pair().edited.path, second.pair().edited.path})},
                       {"instruction", winner.pair().text.instruction},
                       {"source_image_path", winner.pair().ref.path},
                       {"gpt_response", fmt::format("```json\n{{\n    \"winner\": \"Image {}\"\n}}\n```\n",
                                                    winner_is_first ? 'A' : 'B')}});
    }
  }
  if (pairs.empty())
    throw Error("no key has one edit that is clearly better than another; score several editors on the same keys");
  return to_text(pairs, 4) + '\n';
}

}  // namespace editgauge
