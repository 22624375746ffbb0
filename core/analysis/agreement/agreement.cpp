#include "agreement/agreement.hpp"

#include <algorithm>
#include <cmath>

#include "statistics/correlation.hpp"
#include "statistics/estimate.hpp"
#include "statistics/jackknife.hpp"
#include "support/cores.hpp"
#include "support/stages.hpp"

namespace editgauge {
namespace {

/// With more references than this, the jackknife leaves out several at a time.
constexpr std::size_t most_groups = 100;
/// With fewer, its intervals are far too narrow.
constexpr std::size_t fewest_groups = 8;

struct Judged {
  const Opinion* opinion;
  std::optional<double> said;  ///< by the entry, or by one rater
  double people;
};

/// A rated edit counts once, and so does each vote.
std::vector<Judged> by_entry(const Scale& scale, const Column& column) {
  std::vector<Judged> all;
  for (const Opinion& opinion : scale.opinions) {
    for (const double people : opinion.rival ? opinion.values : std::vector{opinion.mean()})
      all.push_back({&opinion, opinion.merit(column), people});
  }
  return all;
}

std::vector<Judged> by_one_rater(const Scale& scale) {
  std::vector<Judged> all;
  for (const Opinion& opinion : scale.opinions) {
    const std::vector<double>& values = opinion.values;
    for (std::size_t own = 0; own < values.size() && values.size() > 1; ++own) {
      double others = 0;
      for (std::size_t i = 0; i < values.size(); ++i) others += i == own ? 0 : values[i];
      all.push_back({&opinion, values[own], others / static_cast<double>(values.size() - 1)});
    }
  }
  return all;
}

/// Of the votes that have a winner. A lead of 0 is half right.
double share_of_winners_named(std::span<const PairedValues> votes) {
  double right = 0;
  double decided = 0;
  for (const auto& [lead, vote] : votes) {
    if (vote == 0) continue;
    ++decided;
    right += lead == 0 ? 0.5 : (lead > 0) == (vote > 0) ? 1 : 0;
  }
  return right / decided;
}

AgreementFigures figures_of(std::vector<Judged> judged) {
  const std::size_t nulls = std::erase_if(judged, [](const Judged& one) { return !one.said; });
  std::map<std::string_view, std::size_t> groups;
  for (const Judged& one : judged) groups[one.opinion->edit.pair().ref.sha256];
  for (std::size_t place = 0; auto& [reference, group] : groups) group = place++ % most_groups;
  std::vector<std::size_t> group_of;
  for (const Judged& one : judged) group_of.push_back(groups.at(one.opinion->edit.pair().ref.sha256));

  const auto without = [&](std::size_t group) {
    std::vector<PairedValues> points;
    for (std::size_t i = 0; i < judged.size(); ++i) {
      if (group_of[i] != group) points.push_back({judged[i].said.value_or(0), judged[i].people});
    }
    const auto [spearman, kendall, concordance] = rank_correlation(points);
    const bool are_votes = !judged.empty() && judged.front().opinion->rival;
    return std::array{spearman, kendall, are_votes ? share_of_winners_named(points) : concordance};
  };
  const std::array whole = without(most_groups);
  std::vector<std::array<double, 3>> parts(groups.size() < fewest_groups ? 0 : std::min(groups.size(), most_groups));
  for (std::size_t group = 0; group < parts.size(); ++group) parts[group] = without(group);

  const auto figure = [&](std::size_t which, double lowest) {
    Replicates replicates{whole.at(which)};
    for (const auto& part : parts) replicates.without.push_back(part.at(which));
    const UncertainFigure found = jackknife(replicates);
    return AgreementFigure{found.value, found.variance > 0 ? found.ci95({lowest, 1}) : std::nullopt};
  };
  return {judged.size(), nulls, figure(0, -1), figure(1, -1), figure(2, 0)};
}

Agreement agreement_of(const std::vector<Judged>& judged) {
  std::map<std::string, std::vector<Judged>> by_task;
  for (const Judged& one : judged) by_task[one.opinion->edit.pair().text.task].push_back(one);
  by_task.erase("");
  Agreement found{figures_of(judged)};
  for (auto& [task, own] : by_task) found.by_task[task] = figures_of(std::move(own));
  return found;
}

/// The mean rank among sorted values.
double rank_among(const std::vector<double>& sorted, double value) {
  const auto [first, end] = std::ranges::equal_range(sorted, value);
  return static_cast<double>((first - sorted.begin()) + (end - sorted.begin())) / 2;
}

}  // namespace

Study::Study(std::vector<Column> of_roster, std::vector<Scale> opinions) : columns(std::move(of_roster)) {
  for (Scale& scale : opinions) {
    ScaleAgreement& found =
        scales.emplace_back(ScaleAgreement{std::move(scale), std::vector<Agreement>(columns.size())});
    in_parallel(columns.size(), available_cores(),
                [&](std::size_t i) { found.entries[i] = agreement_of(by_entry(found.scale, columns[i])); });
    found.raters = agreement_of(by_one_rater(found.scale));
  }
}

std::vector<const Opinion*> worst_disagreements(const Scale& scale, const Column& column, std::size_t most) {
  std::vector<double> merits;
  std::vector<double> means;
  for (const Opinion& opinion : scale.opinions) {
    if (const auto merit = opinion.merit(column)) {
      merits.push_back(*merit);
      means.push_back(opinion.mean());
    }
  }
  std::ranges::sort(merits);
  std::ranges::sort(means);
  std::vector<std::pair<double, const Opinion*>> gaps;
  for (const Opinion& opinion : scale.opinions) {
    const std::optional<double> merit = opinion.merit(column);
    if (!merit) continue;
    const double gap = opinion.rival ? -*merit * opinion.mean()
                                     : std::abs(rank_among(merits, *merit) - rank_among(means, opinion.mean()));
    if (gap > 0) gaps.emplace_back(-gap, &opinion);
  }
  std::ranges::sort(gaps);
  std::vector<const Opinion*> worst;
  for (std::size_t i = 0; i < std::min(most, gaps.size()); ++i) worst.push_back(gaps[i].second);
  return worst;
}

}  // namespace editgauge
