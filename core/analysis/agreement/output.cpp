#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "agreement/agreement.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr const char* one_rater = "one rater";

Json figures_json(const AgreementFigures& figures) {
  Json record{{"n", figures.n}, {"nulls", figures.nulls}};
  for (const auto& [name, figure] :
       {std::pair("spearman", figures.spearman), {"kendall", figures.kendall}, {"accuracy", figures.accuracy}}) {
    record[name] = std::isnan(figure.value) ? Json() : Json(figure.value);
    record[fmt::format("{}_ci95", name)] = figure.ci95 ? Json{figure.ci95->lowest, figure.ci95->highest} : Json();
  }
  return record;
}

Json agreement_json(const Agreement& agreement) {
  Json record = figures_json(agreement.overall);
  record["by_task"] = Json::object();
  for (const auto& [task, figures] : agreement.by_task) record["by_task"][task] = figures_json(figures);
  return record;
}

std::string with_interval(const AgreementFigure& figure) {
  if (std::isnan(figure.value)) return "-";
  return fmt::format("{:.2f}", figure.value) +
         (figure.ci95 ? fmt::format(" ({:.2f} to {:.2f})", figure.ci95->lowest, figure.ci95->highest) : "");
}

using NamedAgreements = std::vector<std::pair<std::string, const Agreement*>>;

/// A row for each task, since those may be many.
AgreementTable task_table(const std::string& scale, const NamedAgreements& lines) {
  std::map<std::string, std::size_t> sizes;
  for (const auto& [name, agreement] : lines) {
    for (const auto& [task, figures] : agreement->by_task) sizes.try_emplace(task, figures.n + figures.nulls);
  }
  AgreementTable table{scale + ": Spearman by task", {{"task", "n"}}, "l" + std::string(lines.size() + 1, 'r')};
  for (const auto& line : lines) table.rows.front().push_back(line.first);
  for (const auto& [task, size] : sizes) {
    std::vector<std::string> row{one_line(shortened(task, 60)), std::to_string(size)};
    for (const auto& [name, agreement] : lines) {
      const auto own = agreement->by_task.find(task);
      row.push_back(own == agreement->by_task.end() ? "-" : with_interval({own->second.spearman.value}));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace

Json as_json(const Study& study) {
  Json record{{"format_version", 1}, {"metrics", Json::object()}, {"raters", Json::object()}};
  for (const auto& [scale, entries, raters] : study.scales) {
    for (std::size_t i = 0; i < entries.size(); ++i)
      record["metrics"][study.columns[i].name][scale.name] = agreement_json(entries[i]);
    record["raters"][scale.name] = agreement_json(raters);
  }
  return record;
}

std::vector<AgreementTable> tables_of(const ScaleAgreement& found, std::span<const Column> columns) {
  NamedAgreements lines;
  for (std::size_t i = 0; i < columns.size(); ++i) lines.emplace_back(one_line(columns[i].name), &found.entries[i]);
  if (found.raters.overall.n > 0) lines.emplace_back(one_rater, &found.raters);

  const std::string scale = one_line(found.scale.name);
  Table rows{{"metric", "Spearman", "Kendall", "accuracy", found.scale.is_of_votes() ? "votes" : "n", "nulls"}};
  for (const auto& [name, agreement] : lines) {
    const auto& [n, nulls, spearman, kendall, accuracy] = agreement->overall;
    rows.push_back({name, with_interval(spearman), with_interval(kendall), with_interval(accuracy), std::to_string(n),
                    std::to_string(nulls)});
  }
  std::vector tables{AgreementTable{scale, rows, "lrrrrr"}};
  if (AgreementTable tasks = task_table(scale, lines); tasks.rows.size() > 2) tables.push_back(std::move(tasks));
  return tables;
}

std::string as_text(const Study& study) {
  std::string text;
  for (const ScaleAgreement& found : study.scales) {
    for (const auto& [title, rows, sides] : tables_of(found, study.columns))
      text += fmt::format("{}\n{}\n", title, align(rows, sides));
  }
  text += "Brackets hold 95% intervals. Chance is 0 for a correlation, and 0.5 for accuracy.\n";
  if (std::ranges::any_of(study.scales, [](const ScaleAgreement& found) { return found.raters.overall.n > 0; }))
    text += fmt::format("The row '{}' is each rater against the mean of the others.\n", one_rater);
  return text;
}

}  // namespace editgauge
