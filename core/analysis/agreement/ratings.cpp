#include "agreement/ratings.hpp"

#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <numeric>

#include "dataset/fields.hpp"
#include "dataset/rows.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr TableHeader ratings_header{"key", "key,rater,overall"};

bool names_the_rater(std::string name) {
  constexpr auto words = std::to_array<std::string_view>({"rater", "annotator", "worker", "participant", "user"});
  std::erase_if(name, [](char letter) { return letter == '_' || letter == ' ' || letter == '-'; });
  if (name.ends_with("id")) name.resize(name.size() - 2);
  return std::ranges::count(words, name) > 0;
}

/// No rating has thousands, so a comma is the decimal mark.
std::optional<double> rating_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  const std::string word = lower_case(cell);
  if (word == "true" || word == "yes") return 1;
  if (word == "false" || word == "no") return 0;
  const std::optional<double> number = parse_number<double>(cell);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

struct RatingColumn {
  void add(const std::pair<std::string, std::string>& edit, const std::string& rater, const Json& value,
           std::size_t line) {
    for (const Json& one : value.is_array() ? value : Json::array({value})) {
      const std::string cell(trim(plain_text(one)));
      if (means_missing(cell) || cell == "-") continue;
      if (const std::optional<double> rating = rating_in(cell)) {
        // Without a name, each rating is another's.
        values[edit][rater.empty() || value.is_array() ? fmt::format("\n{}", numbers) : rater].push_back(*rating);
        ++numbers;
      } else if (texts++ == 0) {
        first_text = fmt::format("{}: '{}'", line, shortened(cell, 40));
      }
    }
  }

  std::string name;
  std::map<std::pair<std::string, std::string>, std::map<std::string, std::vector<double>>> values;  ///< then by rater
  std::size_t numbers = 0;
  std::size_t texts = 0;
  std::string first_text;
};

void add_ratings(const Row& row, std::vector<RatingColumn>& columns) {
  if (!row.fault.empty()) throw Error(row.fault);
  std::pair<std::string, std::string> edit;
  std::string rater;
  Json others = Json::object();
  for (const auto& [name, value] : row.fields.items()) {
    const std::optional<std::string_view> own = own_field(name);
    const std::string text(value.is_null() ? "" : trim(plain_text(value)));
    if (own == "key" && (edit.first.empty() || lower_case(trim(name)) == "key")) edit.first = text;
    if (own == "editor") edit.second = text;
    if (names_the_rater(lower_case(name))) {
      rater = text;
    } else if (!own) {
      others[trim(name)] = value;
    }
  }
  if (edit.first.empty()) throw Error("it has no key; give the key of the pair that was rated");
  for (const auto& [name, value] : others.items()) {
    const auto known = std::ranges::find(columns, name, &RatingColumn::name);
    (known != columns.end() ? *known : columns.emplace_back(RatingColumn{name})).add(edit, rater, value, row.line);
  }
}

RatedScale scale_of(const RatingColumn& column, const std::string& file, Reporter& reporter) {
  if (column.texts > 0) {
    throw Error("{}:{} in the column {} is no number; correct or empty the cell, or name the scales with --scale", file,
                column.first_text, column.name);
  }
  RatedScale scale{column.name};
  std::size_t repeats = 0;
  for (const auto& [edit, by_rater] : column.values) {
    for (const auto& [rater, values] : by_rater) {
      scale.ratings[edit].push_back(std::accumulate(values.begin(), values.end(), 0.0) /
                                    static_cast<double>(values.size()));
      repeats += values.size() - 1;
    }
  }
  if (repeats > 0) {
    reporter.warn(fmt::format("{}: a rater rated an edit's {} again {}; the mean counts as one rating", file,
                              column.name, counted(repeats, "time")));
  }
  return scale;
}

}  // namespace

void require_scales(const std::filesystem::path& file, std::span<const std::string> wanted,
                    std::span<const std::string> present) {
  for (const std::string& name : wanted) {
    if (std::ranges::count(present, name) == 0)
      throw Error("{}: it has no scale '{}'. {}", file.string(), name, suggest(name, present));
  }
}

bool holds_votes(const std::filesystem::path& file) {
  bool has_winner = false;
  read_rows(file, ratings_header, [&](const Row& row) {
    for (const auto& field : row.fields.items()) has_winner |= lower_case(trim(field.key())) == "winner";
    has_winner |= member_or_null(row.fields, "results").contains("winner");
  });
  return has_winner;
}

std::vector<RatedScale> read_ratings(const std::filesystem::path& file, std::span<const std::string> wanted,
                                     Reporter& reporter) {
  std::vector<RatingColumn> columns;
  read_rows(file, ratings_header, [&](const Row& row) {
    try {
      add_ratings(row, columns);
    } catch (const Error& fault) {
      throw Error("{}:{}: {}", file.string(), row.line, fault.what());
    }
  });
  std::vector<std::string> names;
  std::vector<RatedScale> scales;
  for (const RatingColumn& column : columns) {
    names.push_back(column.name);
    if (wanted.empty() ? column.numbers > column.texts : std::ranges::count(wanted, column.name) > 0)
      scales.push_back(scale_of(column, file, reporter));
  }
  require_scales(file, wanted, names);
  if (scales.empty())
    throw Error("{}: no column holds ratings; give numbers under a header such as {}, or votes under key,a,b,winner",
                file.string(), ratings_header.example);
  return scales;
}

}  // namespace editgauge
