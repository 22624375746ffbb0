#include "config/config.hpp"

#include <algorithm>
#include <set>

#include "config/bases.hpp"
#include "config/override.hpp"
#include "config/yaml.hpp"
#include "support/names.hpp"

namespace editgauge {
namespace {

using Keys = std::vector<std::string>;

Keys top_level_keys() {
  // The last four mean nothing here. GEditBench v2's configs carry them.
  return {"metric_configs", "dataset", "_base_", "name", "support_task", "expert_configs", "parser_grounder_config"};
}

/// Whether a reference anywhere below `node` starts at `name`. Aliases share nodes, hence `seen`.
bool refers_to(const Node& node, const std::string& name, std::set<const Node*>& seen) {
  if (!seen.insert(&node).second) return false;
  const auto holds = [&](const std::string& text) { return node.text.find(text) != std::string::npos; };
  const auto below = [&](const NodePointer& child) { return refers_to(*child, name, seen); };
  return holds("${" + name + ".") || holds("${" + name + "}") || std::ranges::any_of(node.items, below) ||
         std::ranges::any_of(node.members, below, &Member::value);
}

bool holds_anchor(const Node& node) {
  return node.anchored ||
         std::ranges::any_of(node.members, [](const Member& member) { return holds_anchor(*member.value); });
}

/// A key of the user's own is no typo if it is there to be referred to or aliased.
void check_top_level(const NodePointer& root, const Node& with_bases) {
  const Setting config(root);
  Keys allowed = top_level_keys();
  for (const Member& member : config.members()) {
    std::set<const Node*> seen;
    if (holds_anchor(*member.value) || refers_to(with_bases, member.key, seen)) allowed.push_back(member.key);
  }
  config.allow_only(allowed);
}

template <class Enumeration>
Enumeration read_choice(const Setting& setting) {
  const auto names = spellings(Enumeration{});
  return static_cast<Enumeration>(setting.choice(Keys(names.begin(), names.end())));
}

EntryConfig read_entry(const Member& member, const Setting& entry) {
  entry.allow_only(
      Keys{"pipe_name", "init_config", "default_config", "metric", "runtime_params", "scope", "direction"});
  EntryConfig config{.name = member.key,
                     .origin = member.origin,
                     .pipe_name = entry["pipe_name"],
                     .metric = entry["metric"],
                     .pipe_options = {entry["init_config"], entry["default_config"]},
                     .runtime_params = entry["runtime_params"]};
  if (config.pipe_name.empty()) {
    throw Error("{}: the entry '{}' has no pipe_name; `editgauge pipes` lists the pipes", member.origin.place,
                member.key);
  }
  if (const Setting scope = entry["scope"]; !scope.empty() && scope.text() != "none") {
    config.scope = read_choice<Scope>(scope);
  }
  if (const Setting direction = entry["direction"]; !direction.empty()) {
    config.direction = read_choice<Direction>(direction);
  }
  return config;
}

std::optional<std::filesystem::path> read_dataset(const Setting& dataset) {
  dataset.allow_only(Keys{"path", "format", "box_format", "box_units"});
  for (const auto& [key, choices] : {std::pair{"format", Keys{"auto", "jsonl"}}, std::pair{"box_format", Keys{"xyxy"}},
                                     std::pair{"box_units", Keys{"pixels"}}}) {
    if (!dataset[key].empty()) std::ignore = dataset[key].choice(choices);
  }
  return dataset["path"].empty() ? std::nullopt : std::optional(dataset["path"].path());
}

Config read_config(const NodePointer& root, const std::filesystem::path& file, std::span<const std::string> overrides) {
  Node with_bases = *root;
  std::ranges::copy(load_bases(root, file), std::back_inserter(with_bases.members));
  check_top_level(root, with_bases);

  NodePointer names = std::make_shared<Node>(std::move(with_bases));
  for (const std::string& assignment : overrides) names = apply_override(names, assignment, top_level_keys());

  const Setting top(names);
  const Setting entries = top["metric_configs"];
  if (entries.members().empty()) entries.reject("a mapping with at least one entry");
  Config config{.pairs = read_dataset(top["dataset"])};
  for (const Member& member : entries.members()) {
    // An entry left empty is left out, which lets --set switch one off.
    if (const Setting entry = entries[member.key]; !entry.empty()) config.entries.push_back(read_entry(member, entry));
  }
  if (config.entries.empty()) {
    throw Error("{}: every entry of metric_configs is empty; indent pipe_name below the entry's name",
                entries.origin().place);
  }
  return config;
}

}  // namespace

Config load_config(const std::filesystem::path& file, std::span<const std::string> overrides) {
  return read_config(read_yaml(file), file, overrides);
}

Config parse_config(const std::string& text, const std::string& name, std::span<const std::string> overrides) {
  return read_config(parse_yaml(text, {name, std::filesystem::current_path()}), {}, overrides);
}

}  // namespace editgauge
