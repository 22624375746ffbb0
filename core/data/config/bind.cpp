#include "config/bind.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "config/keys.hpp"
#include "config/secrets.hpp"
#include "config/yaml.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "weights/hub_id.hpp"

namespace editgauge {
namespace {

template <class Number>
Number read_number(const Setting& setting, const Range& range, std::string_view kind) {
  const std::string expected(trim(fmt::format("{} {}", kind, describe(range))));
  const std::optional<Number> number = parse_number<Number>(setting.text(expected));
  if (!number) setting.reject(expected);
  const auto value = static_cast<double>(*number);
  if (!std::isfinite(value) || value < range.lowest || value > range.highest) setting.reject(expected);
  return *number;
}

/// Meta's config names look like relative paths, and so do Hub ids. A file that is there wins.
std::string read_path_or_name(const Setting& setting) {
  const std::string& text = setting.text("a path or a name");
  if (is_url(text)) return text;
  const std::filesystem::path path = setting.path();
  const bool is_name = is_hub_id(text) || (text.ends_with(".yaml") && !text.starts_with('.') && !text.starts_with('~'));
  return is_name && !is_present(path) ? text : path.string();
}

std::string text_for(const Option& option, const Setting& setting) {
  return option.choices.empty() ? setting.text() : option.choices[setting.choice(option.choices)];
}

template <class Read>
Json read_list(const Setting& setting, Read read_item) {
  Json list = Json::array();
  for (const Setting& item : setting.items()) list.push_back(read_item(item));
  return list;
}

Json as_text(const Setting& scalar) { return scalar.text(); }

Json as_typed(const Setting& scalar) {
  const std::string& text = scalar.text();
  if (scalar.is_quoted()) return text;
  if (const auto whole = parse_number<std::int64_t>(text)) return *whole;
  if (const auto number = parse_number<double>(text); number && std::isfinite(*number)) return *number;
  const std::string word = lower_case(text);
  return word == "true" || word == "false" ? Json(word == "true") : Json(text);
}

/// With `as_references`, a value from the environment is its reference.
Json read_unchecked(const Setting& setting, bool as_references, Json (*read_scalar)(const Setting&) = as_text) {
  if (setting.empty()) return {};
  if (as_references && !setting.origin().reference.empty()) return setting.origin().reference;
  const auto read = [&](const Setting& item) { return read_unchecked(item, as_references, read_scalar); };
  if (setting.is_list()) return read_list(setting, read);
  if (!setting.is_mapping()) return read_scalar(setting);
  Json mapping = Json::object();
  for (const Member& member : setting.members()) mapping[member.key] = read(setting[member.key]);
  return mapping;
}

Json read_value(const Option& option, const Setting& setting) {
  switch (option.type) {
    case OptionType::group:
      if (!setting.is_mapping()) setting.reject("a mapping");
      return read_unchecked(setting, false);
    case OptionType::boolean:
      return read_boolean(setting);
    case OptionType::integer:
      return read_number<std::int64_t>(setting, option.range, "a whole number");
    case OptionType::number:
      return read_number<double>(setting, option.range, "a number");
    case OptionType::numbers:
      return read_list(setting,
                       [&](const Setting& item) { return read_number<double>(item, option.range, "a number"); });
    case OptionType::texts:
      return read_list(setting, [&](const Setting& item) { return text_for(option, item); });
    case OptionType::groups:
      return read_list(setting, [&](const Setting& item) { return bind_options(option.members, {&item, 1}).json(); });
    case OptionType::path:
      return setting.path().string();
    case OptionType::path_or_name:
      return std::ranges::count(option.choices, setting.text("a path or a name")) > 0 ? setting.text()
                                                                                      : read_path_or_name(setting);
    case OptionType::secret:
      keep_secret(std::string(trim(setting.text())), hidden_secret);
      return setting.text();
    default:
      return text_for(option, setting);
  }
}

Json bind_option(const Option& option, std::span<const Setting> layers) {
  if (option.type == OptionType::group && !option.members.empty()) {
    std::vector<Setting> inner;
    for (const Setting& layer : layers) inner.push_back(layer[option.name]);
    return bind_options(option.members, inner).json();
  }
  for (const Setting& layer : layers) {
    if (const Setting setting = layer[option.name]; !setting.empty()) return read_value(option, setting);
  }
  if (option.required) layers.front()[option.name].reject(fmt::format("set ({})", option.help));
  return option.default_value;
}

bool is_named_as_a_secret(const std::string& key) {
  const auto ends_key = [&](const char* end) { return lower_case(key).ends_with(end); };
  return key == "token" || std::ranges::any_of(std::array{"api_key", "access_key", "hf_token", "auth_token",
                                                          "access_token", "secret", "password"},
                                               ends_key);
}

void add_other_options(std::span<const Option> declared, std::span<const Setting> layers, bool as_references,
                       Json& values) {
  for (const Setting& layer : layers | std::views::reverse) {
    for (const Member& member : layer.members()) {
      if (std::ranges::count(declared, member.key, &Option::name) > 0) continue;
      Json& value = values[member.key] = read_unchecked(layer[member.key], as_references, as_typed);
      if (!value.is_string() || !is_named_as_a_secret(member.key)) continue;
      keep_secret(std::string(trim(layer[member.key].text())), hidden_secret);
      if (as_references) value = hidden_secret;
    }
  }
}

}  // namespace

bool takes_other_options(std::span<const Option> declared) {
  return std::ranges::count(declared, other_options, &Option::name) > 0;
}

bool read_boolean(const Setting& setting) {
  const std::string text = lower_case(setting.text("true or false"));
  if (text == "true" || text == "yes" || text == "on") return true;
  if (text == "false" || text == "no" || text == "off") return false;
  setting.reject("true or false");
}

Options bind_options(std::span<const Option> declared, std::span<const Setting> layers) {
  const auto others = std::ranges::find(declared, other_options, &Option::name);
  if (others == declared.end() || !others->choices.empty()) {
    std::vector<std::string> names = names_of(declared);
    std::erase(names, other_options);
    if (others != declared.end()) std::ranges::copy(others->choices, std::back_inserter(names));
    for (const Setting& layer : layers) layer.allow_only(names);
  }

  Json values = Json::object();
  add_other_options(declared, layers, false, values);
  for (const Option& option : declared) values[option.name] = bind_option(option, layers);
  return Options(std::move(values));
}

Options bind_options(std::span<const Option> declared, const std::string& name, const Json& values) {
  const Setting setting =
      Setting(parse_yaml_value(to_text(Json{{name, values}}), {.place = "the config"}, false))[name];
  return bind_options(declared, {&setting, 1});
}

Json with_references(std::span<const Option> declared, std::span<const Setting> layers) {
  Json values = bind_options(declared, layers).json();
  add_other_options(declared, layers, true, values);
  for (const Option& option : declared) {
    std::vector<Setting> inner;
    for (const Setting& layer : layers) inner.push_back(layer[option.name]);
    const auto given = std::ranges::find_if_not(inner, &Setting::empty);
    if (given == inner.end()) continue;
    Json& value = values[option.name];
    if (option.type == OptionType::group) {
      value = option.members.empty() ? read_unchecked(*given, true) : with_references(option.members, inner);
    } else if (option.type == OptionType::secret) {
      value = hidden_secret;
    } else if (!given->origin().reference.empty()) {
      value = given->origin().reference;
    } else if (value.is_array()) {
      for (std::size_t i = 0; const Setting& item : given->items()) {
        if (option.type == OptionType::groups) value[i] = with_references(option.members, {&item, 1});
        if (!item.origin().reference.empty()) value[i] = item.origin().reference;
        ++i;
      }
    }
  }
  return values;
}

std::string describe(const Range& range) {
  const bool has_lowest = std::isfinite(range.lowest);
  const bool has_highest = std::isfinite(range.highest);
  if (has_lowest && has_highest) return fmt::format("from {} to {}", range.lowest, range.highest);
  if (has_lowest) return fmt::format("from {} up", range.lowest);
  return has_highest ? fmt::format("up to {}", range.highest) : "";
}

}  // namespace editgauge
