#include "ranking/elo.hpp"

#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <numbers>
#include <random>
#include <ranges>

#include "ranking/davidson.hpp"
#include "support/cores.hpp"
#include "support/stages.hpp"

namespace editgauge {
namespace {

constexpr std::size_t most_rated_editors = 200;
constexpr std::size_t most_dimensions = 50;

/// The votes, by number.
class Tournament {
 public:
  Tournament(std::span<const Vote> votes, bool is_balanced) : is_balanced_(is_balanced) {
    std::map<std::string_view, int> dimensions;
    for (const Vote& vote : votes) {
      editors.insert({{vote.a, 0}, {vote.b, 0}});
      dimensions.try_emplace(vote.dimension, dimensions.size());
    }
    if (editors.size() > most_rated_editors || dimensions.size() > most_dimensions)
      throw Error("the votes name {} editors and {} dimensions; rank at most {} and {}", editors.size(),
                  dimensions.size(), most_rated_editors, most_dimensions);
    for (int next = 0; int& number : editors | std::views::values) number = next++;

    ballots_.resize(dimensions.size());
    std::map<std::array<int, 3>, std::size_t> encounters;
    std::map<std::pair<int, std::string_view>, std::size_t> keys;
    for (const Vote& vote : votes) {
      const Encounter one{dimensions.at(vote.dimension), editors.at(vote.a), editors.at(vote.b)};
      const auto [encounter, is_new] = encounters.try_emplace({one.dimension, one.a, one.b}, encounters.size());
      if (is_new) encounters_.push_back(one);
      auto& by_key = ballots_[static_cast<std::size_t>(one.dimension)];
      const auto [key, is_new_key] = keys.try_emplace({one.dimension, vote.key}, by_key.size());
      (is_new_key ? by_key.emplace_back() : by_key[key->second]).push_back({encounter->second, vote.winner});
    }
  }

  [[nodiscard]] bool has_two_keys() const {
    return std::ranges::any_of(ballots_, [](const auto& by_key) { return by_key.size() > 1; });
  }

  /// `pick(i, count)` says which of a dimension's keys to take in the i-th place.
  template <class Pick>
  [[nodiscard]] std::vector<double> elo(Pick pick) const {
    std::vector<Encounter> encounters = encounters_;
    std::vector<double> counts;
    double mean_count = 0;
    for (const auto& by_key : ballots_) {
      double& count = counts.emplace_back();
      for (std::size_t i = 0; i < by_key.size(); ++i) {
        for (const auto& [encounter, winner] : by_key[pick(i, by_key.size())]) {
          ++encounters[encounter].outcomes.at(static_cast<std::size_t>(winner));
          ++count;
        }
      }
      mean_count += count / static_cast<double>(ballots_.size());
    }
    for (Encounter& one : encounters) {
      for (double& weight : one.outcomes)
        weight *= is_balanced_ ? mean_count / counts[static_cast<std::size_t>(one.dimension)] : 1;
    }
    std::vector<double> ratings =
        fit_davidson(encounters, static_cast<int>(editors.size()), static_cast<int>(ballots_.size()));
    for (double& rating : ratings) rating = 1000 + rating * 400 / std::numbers::ln10;
    return ratings;
  }

  std::map<std::string_view, int> editors;

 private:
  struct Ballot {
    std::size_t encounter;
    Winner winner;
  };

  bool is_balanced_;
  std::vector<Encounter> encounters_;                      ///< without outcomes
  std::vector<std::vector<std::vector<Ballot>>> ballots_;  ///< by dimension and key
};

/// As NumPy interpolates them.
Range middle_95_percent(std::vector<double> values) {
  std::ranges::sort(values);
  const auto percentile = [&](double share) {
    const double place = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
  };
  return {percentile(0.025), percentile(0.975)};
}

}  // namespace

std::vector<Rating> rate(std::span<const Vote> votes, const EloSettings& settings) {
  const Tournament tournament(votes, settings.is_balanced);
  const std::vector<double> elo = tournament.elo([](std::size_t place, std::size_t /*count*/) { return place; });
  std::vector<std::vector<double>> resampled(tournament.has_two_keys() ? settings.rounds : 0);
  in_parallel(resampled.size(), available_cores(), [&](std::size_t round) {
    std::mt19937_64 random(round);
    resampled[round] = tournament.elo([&](std::size_t /*place*/, std::size_t count) { return random() % count; });
  });

  std::vector<Rating> ratings;
  for (const std::string_view editor : tournament.editors | std::views::keys) {
    std::vector<double> own;
    for (const std::vector<double>& round : resampled) own.push_back(round[ratings.size()]);
    ratings.push_back(
        {std::string(editor), elo[ratings.size()], own.empty() ? std::nullopt : std::optional(middle_95_percent(own))});
  }
  for (const Vote& vote : votes) {
    for (const auto& [editor, side] : {std::pair(&vote.a, Winner::a), {&vote.b, Winner::b}}) {
      Rating& rating = ratings[static_cast<std::size_t>(tournament.editors.at(*editor))];
      ++(vote.winner == Winner::tie ? rating.ties : vote.winner == side ? rating.wins : rating.losses);
    }
  }
  std::ranges::stable_sort(ratings, std::greater(), &Rating::elo);
  return ratings;
}

bool are_connected(std::span<const Vote> votes) {
  std::set<std::string_view> reached{votes.front().a};
  for (std::size_t before = 0; std::exchange(before, reached.size()) != reached.size();) {
    for (const Vote& vote : votes) {
      if (reached.contains(vote.a) || reached.contains(vote.b)) reached.insert({vote.a, vote.b});
    }
  }
  return std::ranges::all_of(votes, [&](const Vote& vote) { return reached.contains(vote.a); });
}

}  // namespace editgauge
