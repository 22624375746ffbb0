#include "config/schema.hpp"

#include <fmt/format.h>

#include <cmath>

#include "config/keys.hpp"

namespace editgauge {
namespace {

/// Any value may also be left empty, or be a reference.
Json or_reference(Json schema) { return {{"anyOf", {std::move(schema), {{"$ref", "#/definitions/reference"}}}}}; }

Json mapping_of(std::span<const Option> options);

Json number_in(const Range& range, const char* type) {
  Json schema{{"type", type}};
  if (std::isfinite(range.lowest)) schema["minimum"] = range.lowest;
  if (std::isfinite(range.highest)) schema["maximum"] = range.highest;
  return schema;
}

// YAML takes a revision such as 2024 for a number.
Json text_among(const std::vector<std::string>& choices) {
  return choices.empty() ? Json{{"type", Json::array({"string", "number"})}} : Json{{"enum", choices}};
}

Json list_of(Json item) { return {{"type", "array"}, {"items", or_reference(std::move(item))}}; }

Json value_of(const Option& option) {
  switch (option.type) {
    case OptionType::boolean:
      return {{"type", "boolean"}};
    case OptionType::integer:
      return number_in(option.range, "integer");
    case OptionType::number:
      return number_in(option.range, "number");
    case OptionType::numbers:
      return list_of(number_in(option.range, "number"));
    case OptionType::texts:
      return list_of(text_among(option.choices));
    case OptionType::groups:
      return list_of(mapping_of(option.members));
    case OptionType::group:
      return option.members.empty() ? Json{{"type", "object"}} : mapping_of(option.members);
    case OptionType::path_or_name:
      return text_among({});
    default:
      return text_among(option.choices);
  }
}

/// Nothing is required, since default_config or --set may bring it.
Json mapping_of(std::span<const Option> options) {
  Json properties = Json::object();
  for (const Option& option : options) {
    Json& property = properties[option.name] = or_reference(value_of(option));
    if (!option.help.empty()) property["description"] = option.help;
    if (!option.default_value.is_null()) property["default"] = option.default_value;
  }
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

Json when(const char* key, const std::vector<std::string>& values, Json then) {
  return {{"if", {{"properties", {{key, {{"enum", values}}}}}, {"required", Json::array({key})}}},
          {"then", std::move(then)}};
}

Json rule_for(const PipeDeclaration& pipe) {
  std::vector<std::string> all_names;
  Json by_metric = Json::array();
  for (const Metric& metric : pipe.metrics) {
    std::vector<std::string> names = metric.aliases;
    names.insert(names.begin(), metric.name);
    all_names.insert(all_names.end(), names.begin(), names.end());
    by_metric.push_back(
        when("metric", names, {{"properties", {{"runtime_params", or_reference(mapping_of(metric.options))}}}}));
  }
  const Json options = or_reference({{"$ref", fmt::format("#/definitions/{}", pipe.key)}});
  const Json properties{
      {"metric", or_reference(pipe.metrics_for ? Json{{"type", "string"}} : Json{{"enum", all_names}})},
      {"init_config", options},
      {"default_config", options}};
  return when("pipe_name", {pipe.key}, {{"properties", properties}, {"allOf", by_metric}});
}

}  // namespace

Json config_schema(std::span<const PipeDeclaration> pipes, std::span<const PreparerDeclaration> preparers) {
  Json definitions{{"reference", {{"type", Json::array({"string", "null"})}, {"pattern", R"(\$\{)"}}}};
  Json entry = mapping_of(entry_keys());
  for (const PipeDeclaration& pipe : pipes) {
    // Examples and not the only choices, so that the shipped schema also suits a config with other plugins.
    entry["properties"]["pipe_name"]["examples"].push_back(pipe.key);
    entry["allOf"].push_back(rule_for(pipe));
    definitions[pipe.key] = mapping_of(pipe.options);
  }

  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "An editgauge config"}};
  std::vector<Option> keys = top_level_keys();
  std::erase_if(keys, [](const Option& key) { return key.help.empty(); });
  schema.update(mapping_of(keys));
  schema["additionalProperties"] = true;  // A key of the user's own may hold an anchor, or be referred to.
  schema["properties"]["metric_configs"]["additionalProperties"] = or_reference(entry);
  for (const PreparerDeclaration& preparer : preparers) {
    Json& property = schema["properties"]["prepare"]["properties"][preparer.key] =
        or_reference(mapping_of(preparer.options));
    property["anyOf"].push_back({{"type", "boolean"}});
  }
  schema["definitions"] = definitions;
  return schema;
}

}  // namespace editgauge
