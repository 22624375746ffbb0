#include "config/config.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/names.hpp"
#include "config/bases.hpp"
#include "config/bind.hpp"
#include "config/keys.hpp"
#include "config/override.hpp"
#include "config/shipped.hpp"
#include "config/suite_grounder.hpp"
#include "config/yaml.hpp"
#include "dataset/hub_dataset.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace editgauge {
namespace {

using Keys = std::vector<std::string>;

/// SAM 2.1 large on two slow cores can take a few minutes for a pair, with others waiting their turn.
constexpr double default_timeout = 900;
constexpr double longest_timeout = 1e9;

/// Whether a reference anywhere below `node` starts at `name`.
bool refers_to(const Node& node, const std::string& name) {
  return node.mentions("${" + name + ".") || node.mentions("${" + name + "}");
}

bool holds_anchor(const Node& node) {
  return node.anchored ||
         std::ranges::any_of(node.members, [](const Member& member) { return holds_anchor(*member.value); });
}

/// A key of the user's own is no typo if it is there to be referred to or aliased.
void check_top_level(const NodePointer& root, const Node& with_bases) {
  const Setting config(root);
  Keys allowed = names_of(top_level_keys());
  for (const Member& member : config.members()) {
    if (holds_anchor(*member.value) || refers_to(with_bases, member.key)) allowed.push_back(member.key);
  }
  config.allow_only(allowed);
}

std::map<std::string, std::string> read_texts_by_key(const Setting& mapping) {
  std::map<std::string, std::string> texts;
  for (const Member& member : mapping.members()) {
    if (!mapping[member.key].empty()) texts[member.key] = mapping[member.key].text();
  }
  return texts;
}

Scope read_scope(const Setting& setting) {
  const std::size_t index = setting.empty() ? 0 : setting.choice(Keys{"all", "edit_area", "unedit_area", "none"});
  return index == 3 ? Scope::all : static_cast<Scope>(index);
}

double read_timeout(const Setting& setting, double fallback) {
  if (setting.empty()) return fallback;
  constexpr std::string_view expected = "a number of seconds above 0";
  const double seconds = parse_number<double>(setting.text(expected)).value_or(0);
  if (std::isnan(seconds) || seconds <= 0) setting.reject(expected);
  return std::min(seconds, longest_timeout);
}

Decoding read_decoding(const Setting& dataset) {
  Decoding decoding{.rendering = read_choice<Rendering>(dataset["decoding"]).value_or(Rendering::displayed),
                    .mask_region = read_choice<MaskRegion>(dataset["mask_region"]).value_or(MaskRegion::automatic)};
  const Setting background = dataset["background"];
  if (background.empty()) return decoding;
  constexpr std::string_view expected = "red, green and blue from 0 to 255, such as [0, 0, 0]";
  const std::vector<Setting> channels = background.items(expected);
  if (channels.size() != decoding.background.size()) background.reject(expected);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const auto level = parse_number<std::uint8_t>(channels[i].text(expected));
    if (!level) background.reject(expected);
    decoding.background.at(i) = *level;
  }
  return decoding;
}

std::vector<std::string> keys_without_effect(const Node& names, const Config& config) {
  std::vector<std::string> warnings;
  Keys unused;
  std::string place;
  for (const Member& member : names.members) {
    if (std::ranges::count(foreign_keys, member.key) == 0 || member.value->kind == Node::Kind::empty) continue;
    if (holds_anchor(*member.value) || refers_to(names, member.key)) continue;
    if (names.find("parser_grounder_config") != nullptr) continue;
    if (unused.empty()) place = member.origin.place;
    unused.push_back(member.key);
  }
  if (!unused.empty()) {
    warnings.push_back(fmt::format("{}: {} {} no effect in editgauge", place, fmt::join(unused, ", "),
                                   unused.size() == 1 ? "has" : "have"));
  }
  if (const Setting colour = config.dataset["background"];
      !colour.empty() && config.decoding.rendering != Rendering::displayed) {
    warnings.push_back(fmt::format("{}: dataset.background has no effect, as dataset.decoding is {}",
                                   colour.origin().place, name_of(config.decoding.rendering)));
  }
  return warnings;
}

/// Options switch a preparer on, as does `true`.
void read_preparers(const Setting& prepare, double timeout, Config& config) {
  for (const Member& member : prepare.members()) {
    const Setting value = prepare[member.key];
    if (value.empty()) value.reject("its options, {} for the defaults, or false");
    if (value.is_mapping()) {
      config.preparers.push_back({member.key, member.origin, {value}, timeout});
    } else if (read_boolean(value)) {
      config.preparers.push_back(
          {member.key, member.origin, {Setting(std::make_shared<Node>(Node{.origin = value.origin()}))}, timeout});
    }
  }
}

/// `prepare` may turn it off, or change its options.
void read_suite_grounder(const Setting& top, double timeout, Config& config) {
  const Setting beside = top["prepare"][suite_grounder_key];
  if (!beside.empty() && !beside.is_mapping() && !read_boolean(beside)) return;
  const Setting written = top["parser_grounder_config"];
  if (written.empty()) return;
  if (beside.empty()) config.preparers.push_back({suite_grounder_key, written.origin(), {}, timeout});
  std::ranges::find(config.preparers, suite_grounder_key, &PreparerConfig::key)
      ->options.push_back(options_of_suite_grounder(top, config.warnings));
}

EntryConfig read_entry(const Member& member, const Setting& entry, double timeout, const Decoding& decoding) {
  if (entry["pipe_name"].empty()) {
    throw Error("{}: the entry '{}' has no pipe_name; `editgauge pipes` lists the pipes", member.origin.place,
                member.key);
  }
  if (!entry["range"].empty())
    throw Error("{}: only an entry with a formula takes a range; remove it", entry["range"].origin().place);
  return {.name = member.key,
          .origin = member.origin,
          .pipe_name = entry["pipe_name"],
          .metric = entry["metric"],
          .pipe_options = {entry["init_config"], entry["default_config"]},
          .runtime_params = entry["runtime_params"],
          .view = {.scope = read_scope(entry["scope"]),
                   .role = read_choice<Role>(entry["role"]),
                   .against = read_choice<Against>(entry["against"]).value_or(Against::ref),
                   .reads = entry["meta"].texts()},
          .direction = read_choice<Direction>(entry["direction"]),
          .timeout = read_timeout(entry["timeout"], timeout),
          .decoding = decoding};
}

void read_entries(const Setting& top, double timeout, Config& config) {
  const Setting entries = top["metric_configs"];
  for (const Member& member : entries.members()) {
    const Setting entry = entries[member.key];
    if (entry.empty()) continue;  // This lets --set switch one off.
    entry.allow_only(names_of(entry_keys()));
    config.entry_names.push_back(member.key);
    if (entry["formula"].empty()) {
      config.entries.push_back(read_entry(member, entry, timeout, config.decoding));
      if (!top["parser_grounder_config"].empty())
        config.entries.back().pipe_options.push_back(options_of_suite_experts(top, entry["pipe_name"].text()));
      continue;
    }
    config.derived.push_back(read_derived_entry(member, entry));
    if (entry["direction"].empty()) {
      config.warnings.push_back(fmt::format("{}: no gate watches '{}', as it has no direction; give higher or lower",
                                            member.origin.place, member.key));
    }
  }
  config.derived = in_order_of_use(std::move(config.derived), config.entry_names);
  if (config.entries.empty()) {
    throw Error("{}: every entry of metric_configs is empty; indent pipe_name below the entry's name",
                entries.origin().place);
  }
}

Config read_config(const NodePointer& root, const std::filesystem::path& file, std::span<const std::string> overrides,
                   const std::filesystem::path& folder) {
  Node with_bases = *root;
  std::ranges::copy(load_bases(root, file), std::back_inserter(with_bases.members));
  check_top_level(root, with_bases);

  NodePointer names = std::make_shared<Node>(std::move(with_bases));
  for (const std::string& assignment : overrides)
    names = apply_override(names, assignment, names_of(top_level_keys()), folder);

  const Setting top(names);
  const Setting entries = top["metric_configs"];
  if (entries.members().empty()) entries.reject("a mapping with at least one entry");
  Config config{.name = file.empty() ? "the config" : file.string(),
                .dataset = top["dataset"],
                .variables = variables_in(*names)};
  config.dataset.allow_only(names_of(dataset_keys()));
  config.decoding = read_decoding(config.dataset);
  if (const Option key = default_precision_key(); !top[key.name].empty())
    config.default_precision = key.choices.at(top[key.name].choice(key.choices));
  config.warnings = keys_without_effect(*names, config);
  const double timeout = read_timeout(top["timeout"], default_timeout);
  read_preparers(top["prepare"], timeout, config);
  read_suite_grounder(top, timeout, config);
  read_entries(top, timeout, config);
  return config;
}

}  // namespace

DatasetSettings dataset_settings(const Setting& dataset, const DatasetArguments& arguments) {
  DatasetSettings settings{.path = arguments.pairs,
                           .format = read_choice<PairsFormat>(dataset["format"]).value_or(PairsFormat::automatic),
                           .box_format = read_choice<BoxFormat>(dataset["box_format"]),
                           .box_units = read_choice<BoxUnits>(dataset["box_units"]),
                           .editors = parse_editors(arguments.edited),
                           .boxes = arguments.boxes,
                           .turns = read_choice<Turns>(dataset["turns"]),
                           .decoding = read_decoding(dataset),
                           .reader = dataset["reader"].empty() ? "" : dataset["reader"].text(),
                           .reader_options = dataset["reader_options"],
                           .readers = arguments.readers,
                           .split = dataset["split"].empty() ? "" : dataset["split"].text(),
                           .rows = {read_texts_by_key(dataset["where"]), read_texts_by_key(dataset["columns"])}};
  if (!dataset["root"].empty()) settings.root = dataset["root"].path();
  if (settings.boxes.empty() && !dataset["boxes"].empty()) settings.boxes = dataset["boxes"].path();
  if (settings.path.empty() && !dataset["path"].empty()) {
    const Setting path = dataset["path"];
    settings.path = is_hub_dataset(path.text("a path")) ? path.text() : path.path().string();
  }
  if (!dataset["captions"].empty()) settings.captions = dataset["captions"].path();
  if (!settings.editors.empty()) return settings;
  const Setting editors = dataset["editors"];
  for (const Member& editor : editors.members()) {
    const Setting where = editors[editor.key];
    if (!where.empty())
      settings.editors.push_back({editor.key,
                                  where.text("a folder or a template; put quotes around one that starts with {"),
                                  where.origin().folder});
  }
  return settings;
}

Dataset dataset_to_run(const Config& config, const DatasetArguments& arguments, std::size_t limit, Reporter& reporter) {
  const DatasetSettings source = dataset_settings(config.dataset, arguments);
  if (source.path.empty()) throw Error("{}: no pairs are named; give --pairs, or set dataset.path", config.name);
  Dataset dataset = read_dataset(source, reporter);
  survey_boxes(dataset, reporter);
  if (limit >= dataset.pairs.size()) return dataset;
  std::vector<std::size_t> first(limit);
  std::iota(first.begin(), first.end(), 0);
  dataset.keep(first);
  return dataset;
}

DatasetSettings pair_conventions(const Config& config) {
  return {.box_format = read_choice<BoxFormat>(config.dataset["box_format"]),
          .box_units = read_choice<BoxUnits>(config.dataset["box_units"]),
          .decoding = config.decoding};
}

Config load_config(const std::filesystem::path& file, std::span<const std::string> overrides,
                   const std::filesystem::path& folder) {
  if (file == "/dev/stdin" || file.parent_path() == "/dev/fd")
    return parse_config(read_text(file), "the config", overrides, folder);
  const std::filesystem::path found = locate_config(file);
  return read_config(read_yaml(found), found, overrides, folder);
}

Config parse_config(const std::string& text, const std::string& name, std::span<const std::string> overrides,
                    const std::filesystem::path& folder) {
  return read_config(parse_yaml(text, {name, folder}), {}, overrides, folder);
}

}  // namespace editgauge
