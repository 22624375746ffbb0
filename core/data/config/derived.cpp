#include "config/derived.hpp"

#include <algorithm>
#include <cmath>

#include "api/names.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

Range read_range(const Setting& setting) {
  if (setting.empty()) return {};
  constexpr std::string_view expected = "the lowest and the highest value, such as [0, 1]";
  std::vector<double> ends;
  for (const Setting& end : setting.items(expected))
    ends.push_back(parse_number<double>(end.text(expected)).value_or(NAN));
  if (ends.size() != 2 || !std::isless(ends[0], ends[1])) setting.reject(expected);
  return {ends[0], ends[1]};
}

void require_terms(const DerivedEntry& entry, std::span<const std::string> names) {
  const auto refusal = [&](const std::string& cause) {
    return Error("{}: the formula of '{}' {}", entry.origin.place, entry.column.name, cause);
  };
  if (entry.formula.terms().empty()) throw refusal("names no entry, so every pair would get the same score");
  for (const std::string& term : entry.formula.terms()) {
    if (std::ranges::count(names, term) > 0) continue;
    for (const std::string& name : names) {
      if (name.starts_with(term + "-") || name.starts_with(term + " "))
        throw refusal(fmt::format("uses '{}', which is no entry; put a name such as `{}` in backticks", term, name));
    }
    throw refusal(fmt::format("uses '{}', which is no entry; add that, or leave out '{}' too. {}", term,
                              entry.column.name, suggest(term, names)));
  }
}

}  // namespace

DerivedEntry read_derived_entry(const Member& member, const Setting& entry) {
  for (const Member& key : entry.members()) {
    if (key.key != "formula" && key.key != "direction" && key.key != "range" && !entry[key.key].empty())
      throw Error("{}: the entry '{}' has a formula, so it takes no {}; remove one of the two", key.origin.place,
                  member.key, key.key);
  }
  const Column column{member.key, read_choice<Direction>(entry["direction"]).value_or(Direction::none),
                      read_range(entry["range"])};
  const Setting formula = entry["formula"];
  const std::string& text = formula.text("text in quotes, such as \"sqrt(follows * keeps)\"");
  try {
    return {column, formula.origin(), Formula(text)};
  } catch (const Error& fault) {
    throw Error("{}: the formula of '{}' cannot be read: {}", formula.origin().place, member.key, fault.what());
  }
}

std::vector<DerivedEntry> in_order_of_use(std::vector<DerivedEntry> entries, std::span<const std::string> names) {
  for (const DerivedEntry& entry : entries) require_terms(entry, names);
  for (auto next = entries.begin(); next != entries.end(); ++next) {
    const auto is_waiting = [&](const std::string& name) {
      return std::any_of(next, entries.end(), [&](const DerivedEntry& other) { return other.column.name == name; });
    };
    const auto ready = std::find_if(next, entries.end(), [&](const DerivedEntry& entry) {
      return std::ranges::none_of(entry.formula.terms(), is_waiting);
    });
    if (ready == entries.end()) {
      throw Error("{}: the formula of '{}' leads to an entry that uses itself; break that circle", next->origin.place,
                  next->column.name);
    }
    std::iter_swap(next, ready);
  }
  return entries;
}

}  // namespace editgauge
