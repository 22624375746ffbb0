#include "objects/config.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <editgauge/object_finder.hpp>

#include "config/bind.hpp"
#include "config/override.hpp"
#include "config/yaml.hpp"
#include "models/model_pool.hpp"
#include "runner/entry.hpp"
#include "search/search.hpp"
#include "support/text.hpp"

namespace editgauge::objects {

ConfiguredSearch search_in(const Config& config, const std::string& name,
                           const std::vector<std::filesystem::path>& plugin_folders) {
  const Registry registry(plugin_folders);
  std::vector<std::string> names;
  std::vector<Options> searches;
  for (const EntryConfig& written : config.entries) {
    const Entry entry(written, registry);
    const auto is_declared = [&](const Option& option) { return entry.pipe_options.json().contains(option.name); };
    if (!std::ranges::all_of(search_options(), is_declared)) continue;
    entry.with_context([&] { read_search(entry.pipe_options); });
    names.push_back(entry.name);
    if (!name.empty() && name != entry.name) continue;
    Json search;
    for (const Option& option : search_options()) search[option.name] = entry.pipe_options.json().at(option.name);
    search["detector"] = with_default_precision(search["detector"], config.default_precision);
    searches.emplace_back(with_default_precision(search, config.default_precision));
  }
  if (names.empty())
    throw Error("{}: no entry searches for objects; add one with pipe_name: objects-pipe, or take the config objects",
                config.name);
  if (searches.empty())
    throw Error("{}: no entry '{}' searches for objects. {}", config.name, name, suggest(name, names));
  if (std::ranges::count(searches, searches.front().json(), &Options::json) != std::ssize(searches))
    throw Error("{}: its entries search in different ways; choose one with --entry: {}", config.name,
                fmt::join(names, ", "));
  return {searches.front(), config.decoding};
}

Options stored_search(const Json& options, const std::filesystem::path& file, std::span<const std::string> overrides) {
  NodePointer root = parse_yaml_value(to_text(Json{{"search", options}}), {file.string(), file.parent_path()}, false);
  for (const std::string& assignment : overrides)
    root = apply_override(root, assignment, {}, std::filesystem::current_path());
  const Setting search = Setting(root)["search"];
  return bind_options(search_options(), {&search, 1});
}

bool name_one_model(const Json& first, const Json& second) {
  const bool has_one_detector = !first.contains("detector") || !second.contains("detector") ||
                                name_one_model(first.at("detector"), second.at("detector"));
  return has_one_detector && std::ranges::all_of(model_options(), [&](const Option& option) {
           return option.name == "device" || member_or_null(first, option.name) == member_or_null(second, option.name);
         });
}

std::vector<std::string> changed_options(const Json& earlier, const Json& later) {
  std::vector<std::string> changed;
  for (const auto& [key, value] : earlier.items()) {
    const Json now = member_or_null(later, key);
    if (value.is_object()) {
      for (const std::string& inner : changed_options(value, now)) changed.push_back(fmt::format("{}.{}", key, inner));
    } else if (value != now) {
      changed.push_back(value.is_array() ? "other " + key : fmt::format("{}={}", key, plain_text(value)));
    }
  }
  return changed;
}

}  // namespace editgauge::objects
