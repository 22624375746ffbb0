#include "grading/matching.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <ranges>

#include "grading/precision_curve.hpp"

namespace editgauge::grading {
namespace {

bool is_of(Size size, double area) {
  constexpr double least_medium = 32 * 32;
  constexpr double least_large = 96 * 96;
  if (size == Size::small) return area <= least_medium;
  if (size == Size::medium) return area >= least_medium && area <= least_large;
  return size == Size::all || area >= least_large;
}

bool has(std::uint16_t bits, std::size_t threshold) { return (bits >> threshold & 1) != 0; }

/// Of the targets that are `open`, the last with the highest overlap, if that reaches `least`.
template <class IsOpen>
std::optional<std::size_t> best_target(const Guess& guess, double least, IsOpen is_open) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < guess.overlaps.size(); ++i) {
    if (guess.overlaps[i] < least || !is_open(i)) continue;
    least = guess.overlaps[i];
    best = i;
  }
  return best;
}

Judged judge(std::span<const Target> targets, std::span<const Guess* const> guesses, std::int64_t category, Size size) {
  const auto counts = [&](const Target& target) {
    return target.category == category && !target.is_crowd && is_of(size, target.area);
  };
  Judged judged{.targets = static_cast<std::size_t>(std::ranges::count_if(targets, counts))};
  for (const Guess* guess : guesses) judged.outcomes.push_back({.score = guess->score});

  for (std::uint16_t bit = 1; const double threshold : iou_thresholds()) {
    std::vector<bool> is_taken(targets.size());
    const auto is_open = [&](std::size_t i) {
      return targets[i].category == category && (targets[i].is_crowd || !is_taken[i]);
    };
    for (std::size_t rank = 0; rank < guesses.size(); ++rank) {
      const Guess& guess = *guesses[rank];
      const auto hit = best_target(guess, threshold, [&](std::size_t i) { return is_open(i) && counts(targets[i]); });
      const auto taken = hit ? hit : best_target(guess, threshold, is_open);
      if (taken) is_taken[*taken] = true;
      if (hit) {
        judged.outcomes[rank].hit |= bit;
      } else if (taken || !is_of(size, guess.area)) {
        judged.outcomes[rank].ignored |= bit;
      }
    }
    bit <<= 1;
  }
  return judged;
}

/// The mean of `figure` over the categories, each with the `most` best outcomes of every image.
template <class Figure>
ByThreshold over_categories(std::span<const Matches* const> images, Size size, std::size_t most, Figure figure) {
  std::map<std::int64_t, Judged> pooled;
  for (const Matches* image : images) {
    for (const auto& [category, by_size] : *image) {
      const auto& [targets, outcomes] = by_size.at(static_cast<std::size_t>(size));
      pooled[category].targets += targets;
      std::ranges::copy(outcomes | std::views::take(most), std::back_inserter(pooled[category].outcomes));
    }
  }
  std::erase_if(pooled, [](const auto& category) { return category.second.targets == 0; });
  ByThreshold means{};
  if (pooled.empty()) means.fill(NAN);
  for (auto& [category, judged] : pooled) {
    std::ranges::transform(means, figure(judged), means.begin(),
                           [&](double sum, double value) { return sum + value / static_cast<double>(pooled.size()); });
  }
  return means;
}

}  // namespace

ByThreshold iou_thresholds() {
  // To the bit as NumPy's linspace has them, since the IoU of small masks can be exactly one.
  ByThreshold thresholds{};
  for (int i = 0; double& threshold : thresholds) threshold = i++ * ((0.95 - 0.5) / 9) + 0.5;
  thresholds.back() = 0.95;
  return thresholds;
}

Matches match(std::span<const Target> targets, std::vector<Guess> guesses, std::size_t most) {
  std::ranges::stable_sort(guesses, std::greater(), &Guess::score);
  std::map<std::int64_t, std::vector<const Guess*>> by_category;
  for (const Target& target : targets) by_category[target.category];
  for (const Guess& guess : guesses) {
    if (auto& alike = by_category[guess.category]; alike.size() < most) alike.push_back(&guess);
  }
  Matches matches;
  for (const auto& [category, alike] : by_category) {
    for (const Size size : {Size::all, Size::small, Size::medium, Size::large})
      matches[category].at(static_cast<std::size_t>(size)) = judge(targets, alike, category, size);
  }
  return matches;
}

ByThreshold average_precision(std::span<const Matches* const> images, Size size) {
  return over_categories(images, size, PTRDIFF_MAX, [](Judged& judged) {
    std::ranges::stable_sort(judged.outcomes, std::greater(), &Judged::Outcome::score);
    ByThreshold precisions{};
    for (std::size_t threshold = 0; threshold < threshold_count; ++threshold) {
      std::vector<PrecisionCurve::Step> steps;
      double hits = 0;
      double guesses = 0;
      for (const Judged::Outcome& outcome : judged.outcomes) {
        if (has(outcome.ignored, threshold)) continue;
        ++guesses;
        if (!has(outcome.hit, threshold)) continue;
        ++hits;
        steps.push_back({hits / static_cast<double>(judged.targets), hits / guesses});
      }
      precisions[threshold] = PrecisionCurve(std::move(steps)).at_101_points();
    }
    return precisions;
  });
}

ByThreshold recall(std::span<const Matches* const> images, Size size, std::size_t most) {
  return over_categories(images, size, most, [](Judged& judged) {
    std::erase_if(judged.outcomes, [](const Judged::Outcome& outcome) { return outcome.hit == 0; });
    ByThreshold recalls{};
    for (std::size_t threshold = 0; threshold < threshold_count; ++threshold) {
      const auto hits =
          std::ranges::count_if(judged.outcomes, [&](const auto& outcome) { return has(outcome.hit, threshold); });
      recalls[threshold] = static_cast<double>(hits) / static_cast<double>(judged.targets);
    }
    return recalls;
  });
}

double mean(const ByThreshold& values) { return std::accumulate(values.begin(), values.end(), 0.0) / threshold_count; }

}  // namespace editgauge::grading
