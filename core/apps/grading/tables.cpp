#include "grading/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace editgauge::grading {
namespace {

using Row = std::vector<std::string>;

/// The groups of figures in a summary, and their titles.
constexpr std::array<std::pair<const char*, const char*>, 8> groups{{{"miou", "Mean IoU"},
                                                                     {"clicks", "Mean IoU by clicks"},
                                                                     {"instances", "Instances"},
                                                                     {"instances_refined", "Instances, refined"},
                                                                     {"proposals", "Proposals"},
                                                                     {"text", "From a category's name"},
                                                                     {"edges", "Edges"},
                                                                     {"sobel", "Edges by plain Sobel"}}};

/// The entries that have a model of their own.
Json distinct_entries(const Json& summary) {
  Json entries;
  for (const auto& [name, entry] : summary.at("entries").items()) {
    if (!entry.contains("same_model_as")) entries[name] = entry;
  }
  return entries;
}

/// Adds where the figures below `group` are, unless `places` has them.
void find_figures(const Json& group, const Json::json_pointer& place, std::vector<Json::json_pointer>& places) {
  if (!group.contains("mean")) {
    for (const auto& [name, part] : group.items()) find_figures(part, place / name, places);
  } else if (std::ranges::count(places, place) == 0) {
    places.push_back(place);
  }
}

void add_cells(const Json& figure, bool is_signed, Row& row) {
  const auto text = [&](double value) {
    return is_signed ? fmt::format("{:+.3f}", value) : fmt::format("{:.3f}", value);
  };
  const Json mean = figure.value("mean", Json(""));
  const Json interval = figure.value("ci95", Json());
  row.push_back(mean.is_number() ? text(mean) : mean.is_null() ? "none" : "");
  row.push_back(interval.is_array() ? text(interval[0]) + " to " + text(interval[1]) : "");
}

TitledTable without_idle_columns(TitledTable table, const std::vector<bool>& is_idle) {
  for (std::size_t column = is_idle.size(); column-- > 0;) {
    if (!is_idle[column]) continue;
    for (Row& row : table.rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
    table.sides.erase(column, 1);
  }
  return table;
}

TitledTable figures_table(const Json& entries, const std::string& group, std::string title) {
  std::vector<Json::json_pointer> places;
  for (const Json& entry : entries) {
    if (entry.contains(group)) find_figures(entry.at(group), Json::json_pointer() / group, places);
  }
  const bool has_one_set = entries.front().at("by_data_set").size() == 1;
  Table rows{{"figure", "entry", "data set", "value", "95% interval", "minus the first", "95% interval"}};
  for (const Json::json_pointer& place : places) {
    std::string figure = place.to_string().substr(group.size() + 2);
    std::ranges::replace(figure, '/', ' ');
    const auto add_row = [&](const std::string& name, const std::string& set, const Json& results) {
      Row& row = rows.emplace_back(Row{std::exchange(figure, ""), name, set});
      add_cells(results.at(place), false, row);
      add_cells(results.at(place).value("minus_first", Json::object()), true, row);
    };
    for (const auto& [name, entry] : entries.items()) {
      if (!entry.contains(place)) continue;
      add_row(name, "all", entry);
      if (has_one_set) continue;
      for (const auto& [set, results] : entry.at("by_data_set").items()) add_row("", set, results);
    }
  }
  const bool is_alone = entries.size() == 1;
  return without_idle_columns({std::move(title), rows, "lllrrrr"},
                              {false, is_alone, has_one_set, false, false, is_alone, is_alone});
}

TitledTable refinement_table(const Json& entries) {
  Table rows{{"entry", "objects helped", "objects hurt"}};
  for (const auto& [name, entry] : entries.items()) {
    if (entry.contains("refinement"))
      rows.push_back({name, to_text(entry["refinement"].at("helped")), to_text(entry["refinement"].at("hurt"))});
  }
  return {"Refinement of boxes", rows, "lrr"};
}

TitledTable cost_table(const Json& entries) {
  const auto amount = [](const Json& value, double factor, std::string_view unit) {
    if (value.is_null()) return std::string();
    const double scaled = value.get<double>() * factor;
    return fmt::format("{:.{}f} {}", scaled, scaled < 10 ? 2 : 0, unit);
  };
  Table rows{{"entry", "model", "weights", "an image", "a prompt", "in all", "prompts", "unanswered"}};
  for (const auto& [name, entry] : entries.items()) {
    const Json& model = entry.at("model");
    const Json& cost = entry.at("cost");
    rows.push_back({name,
                    fmt::format("{}, {}, {}", plain_text(model.at("architecture")), plain_text(model.at("device")),
                                plain_text(model.at("precision"))),
                    cost.at("weights_bytes") == 0 ? "none" : amount(cost.at("weights_bytes"), 1e-6, "MB"),
                    amount(cost.at("image_seconds"), 1, "s"), amount(cost.at("prompt_seconds"), 1e3, "ms"),
                    amount(cost.at("total_seconds"), 1, "s"), to_text(entry.at("prompts")),
                    to_text(entry.at("unanswered"))});
  }
  return {"Cost", rows, "llrrrrrr"};
}

TitledTable sample_table(const Json& summary) {
  Table rows{{"data set", "images", "left out", "objects", "sampled", "crowds"}};
  for (const auto& [name, set] : summary.at("data_sets").items()) {
    rows.push_back({name, to_text(set.at("images")), to_text(set.at("left_out").size()), to_text(set.at("objects")),
                    to_text(set.at("sampled")), to_text(set.at("crowds"))});
  }
  return {"Sample", rows, "lrrrrr"};
}

}  // namespace

std::vector<TitledTable> tables_of(const Json& summary) {
  const Json entries = distinct_entries(summary);
  std::vector<TitledTable> tables;
  for (const auto& [group, title] : groups) {
    // Sobel needs no segmenter, so it is the same for all.
    const bool is_baseline = std::string_view(group) == "sobel";
    const auto first =
        std::find_if(entries.begin(), entries.end(), [&](const Json& entry) { return entry.contains(group); });
    if (first != entries.end())
      tables.push_back(figures_table(is_baseline ? Json{{first.key(), *first}} : entries, group, title));
  }
  if (TitledTable refinement = refinement_table(entries); refinement.rows.size() > 1)
    tables.insert(tables.begin() + 1, std::move(refinement));
  tables.push_back(cost_table(entries));
  tables.push_back(sample_table(summary));
  return tables;
}

}  // namespace editgauge::grading
