#include "registry/declaration.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <set>

#include "api/names.hpp"
#include "config/bind.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

void check_name(const std::string& name, std::set<std::string>& taken, std::string_view kind) {
  if (name.empty()) throw Error("it declares {} without a name", kind);
  if (!taken.insert(name).second) throw Error("it declares {} called '{}' twice; rename one", kind, name);
}

bool default_fits(const Option& option) {
  const Json& value = option.default_value;
  const auto in_range = [&](const Json& number) {
    return number.is_number() && number.get<double>() >= option.range.lowest &&
           number.get<double>() <= option.range.highest;
  };
  const auto is_a_choice = [&](const Json& text) {
    return text.is_string() &&
           (option.choices.empty() || std::ranges::count(option.choices, text.get<std::string>()) > 0);
  };
  switch (option.type) {
    case OptionType::boolean:
      return value.is_boolean();
    case OptionType::integer:
      return value.is_number_integer() && in_range(value);
    case OptionType::number:
      return in_range(value);
    case OptionType::numbers:
      return value.is_array() && std::all_of(value.begin(), value.end(), in_range);
    case OptionType::path:
      return value.is_string() && value.get<std::string>().starts_with('/');
    case OptionType::texts:
      return value.is_array() && std::all_of(value.begin(), value.end(), is_a_choice);
    case OptionType::group:
    case OptionType::groups:
      return false;
    default:
      return is_a_choice(value);
  }
}

void check_options(const std::vector<Option>& options) {
  std::set<std::string> taken;
  for (const Option& option : options) {
    check_name(option.name, taken, "an option");
    if (!option.default_value.is_null() && !default_fits(option)) {
      throw Error("the default {} of its option '{}' does not fit the option's type, range or choices",
                  to_text(option.default_value), option.name);
    }
    check_options(option.members);
  }
}

// JSON has no infinity, so an open end comes out as null.
Json range_json(const Range& range) { return Json::array({range.lowest, range.highest}); }

Json options_json(const std::vector<Option>& options) {
  Json list = Json::array();
  for (const Option& option : options) {
    Json entry{{"name", option.name},
               {"type", name_of(option.type)},
               {"help", option.help},
               {"default", option.default_value},
               {"required", option.required}};
    if (!describe(option.range).empty()) entry["range"] = range_json(option.range);
    if (!option.choices.empty()) entry["choices"] = option.choices;
    if (option.type == OptionType::group || option.type == OptionType::groups)
      entry["members"] = options_json(option.members);
    list.push_back(std::move(entry));
  }
  return list;
}

}  // namespace

void check_declaration(const PipeDeclaration& declaration) {
  if (declaration.key.empty()) throw Error("it declares a pipe without a key");
  if (!is_plain_name(declaration.key))
    throw Error("its pipe's key '{}' may have only letters, digits, '-', '_' and '.'", declaration.key);
  if (declaration.metrics.empty()) throw Error("its pipe '{}' declares no metric", declaration.key);
  check_options(declaration.options);
  std::set<std::string> taken;
  for (const Metric& metric : declaration.metrics) {
    check_name(metric.name, taken, "a metric");
    for (const std::string& alias : metric.aliases) check_name(alias, taken, "a metric");
    if (metric.range.lowest > metric.range.highest)
      throw Error("the range of its metric '{}' is empty; give the lowest value first", metric.name);
    check_options(metric.options);
  }
}

void check_declaration(const PreparerDeclaration& declaration) {
  if (!is_plain_name(declaration.key) || declaration.key.find('.') != std::string::npos)
    throw Error("its preparer's key '{}' must be letters, digits, '-' and '_'", declaration.key);
  check_options(declaration.options);
}

void check_declaration(const ReaderDeclaration& declaration) {
  if (!is_plain_name(declaration.key))
    throw Error("its reader's key '{}' may have only letters, digits, '-', '_' and '.'", declaration.key);
  check_options(declaration.options);
}

Json to_json(const ReaderDeclaration& declaration) {
  return {{"key", declaration.key},
          {"help", declaration.help},
          {"options", options_json(declaration.options)},
          {"suffixes", declaration.suffixes}};
}

Json to_json(const PreparerDeclaration& declaration) {
  return {{"key", declaration.key},
          {"help", declaration.help},
          {"version", declaration.version},
          {"options", options_json(declaration.options)},
          {"reads", declaration.reads},
          {"reads_edit", declaration.reads_edit},
          {"gives_boxes", declaration.gives_boxes},
          {"gives_mask", declaration.gives_mask},
          {"gives_matrix", declaration.gives_matrix},
          {"gives_text", declaration.gives_text}};
}

Json to_json(const PipeDeclaration& declaration) {
  Json metrics = Json::array();
  for (const Metric& metric : declaration.metrics) {
    metrics.push_back({{"name", metric.name},
                       {"aliases", metric.aliases},
                       {"help", metric.help},
                       {"direction", name_of(metric.direction)},
                       {"range", range_json(metric.range)},
                       {"version", metric.version},
                       {"needs_boxes", metric.needs_boxes},
                       {"uses_scope", metric.uses_scope},
                       {"reads", metric.reads},
                       {"options", options_json(metric.options)}});
  }
  return {{"key", declaration.key},
          {"help", declaration.help},
          {"options", options_json(declaration.options)},
          {"metrics", metrics}};
}

}  // namespace editgauge
