#include "registry/reference.hpp"

#include <fmt/ranges.h>

#include "api/names.hpp"
#include "config/bind.hpp"
#include "config/keys.hpp"
#include "results/markdown.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// A metric or an option.
struct Item {
  std::string name;
  std::string traits;
  std::string help;
};

std::string joined(std::vector<std::string> traits) {
  std::erase(traits, "");
  return fmt::format("{}", fmt::join(traits, "; "));
}

Item item_of(const Metric& metric) {
  return {metric.name,
          joined({metric.aliases.empty() ? "" : fmt::format("also {}", fmt::join(metric.aliases, ", ")),
                  metric.direction == Direction::none ? "" : name_of(metric.direction) + " is better",
                  describe(metric.range), metric.needs_boxes ? "needs boxes" : "",
                  metric.uses_scope ? "uses scope" : "", fmt::format("version {}", metric.version)}),
          metric.help};
}

/// The members of a group follow it, under dotted names.
void add_items(const std::vector<Option>& options, const std::string& prefix, std::vector<Item>& items) {
  for (const Option& option : options) {
    items.push_back(
        {prefix + option.name,
         joined({option.choices.empty() ? name_of(option.type) : fmt::format("{}", fmt::join(option.choices, ", ")),
                 option.type == OptionType::path_or_name && !option.choices.empty() ? "or a path" : "",
                 describe(option.range), option.required ? "required" : "",
                 option.default_value.is_null() ? "" : "default " + to_text(option.default_value)}),
         option.help});
    add_items(option.members, prefix + option.name + ".", items);
  }
}

std::vector<Item> items_of(const std::vector<Option>& options) {
  std::vector<Item> items;
  add_items(options, "", items);
  return items;
}

std::string paragraphs(const std::vector<Item>& items, std::size_t indent) {
  const std::string margin(indent, ' ');
  std::string text;
  for (const auto& [name, traits, help] : items) {
    text += fmt::format("{}{}  ({})\n", margin, name, traits);
    if (!help.empty()) text += fmt::format("{}    {}\n", margin, help);
  }
  return text;
}

std::string table_of(const std::string& heading, const std::vector<Item>& items) {
  Table rows{{heading, "is", "meaning"}};
  for (const auto& [name, traits, help] : items) rows.push_back({name, traits, help});
  return items.empty() ? "" : '\n' + markdown_table(rows, "lll");
}

}  // namespace

std::string describe(const PipeDeclaration& pipe) {
  std::string text = fmt::format("{}\n  {}\n\nMetrics, each with its runtime_params\n", pipe.key, pipe.help);
  for (const Metric& metric : pipe.metrics)
    text += paragraphs({item_of(metric)}, 2) + paragraphs(items_of(metric.options), 6);
  if (!pipe.options.empty()) text += "\ninit_config\n" + paragraphs(items_of(pipe.options), 2);
  return text;
}

std::string describe(const PreparerDeclaration& preparer) {
  return fmt::format("{}\n  {}\n\nOptions\n{}", preparer.key, preparer.help, paragraphs(items_of(preparer.options), 2));
}

std::string describe(const ReaderDeclaration& reader) {
  return fmt::format("{}\n  {}\n\nSuffixes\n  {}\n\nOptions\n{}", reader.key, reader.help,
                     fmt::join(reader.suffixes, " "), paragraphs(items_of(reader.options), 2));
}

std::string config_reference_page() {
  std::vector<Option> top = top_level_keys();
  std::erase_if(top, [](const Option& key) { return key.help.empty(); });
  return "# The config's keys\n\n`editgauge schema --markdown` writes this page. [The config](config.md) explains the "
         "syntax.\n" +
         table_of("key", items_of(top)) + "\n## An entry of metric_configs\n" + table_of("key", items_of(entry_keys()));
}

std::string reference_page(std::span<const PipeDeclaration> pipes, std::span<const PreparerDeclaration> preparers) {
  std::string text =
      "# Pipes and their options\n\n`editgauge pipes --markdown` writes this page from the pipes' declarations.\n";
  for (const PipeDeclaration& pipe : pipes) {
    std::vector<Item> metrics;
    for (const Metric& metric : pipe.metrics) metrics.push_back(item_of(metric));
    text +=
        fmt::format("\n## {}\n\n{}\n", markdown_text(pipe.key), markdown_text(pipe.help)) + table_of("metric", metrics);
    for (const Metric& metric : pipe.metrics)
      text += table_of("runtime_params of " + metric.name, items_of(metric.options));
    text += table_of("init_config", items_of(pipe.options));
  }
  for (const PreparerDeclaration& preparer : preparers) {
    text += fmt::format("\n## The preparer {}\n\n{}\n", markdown_text(preparer.key), markdown_text(preparer.help)) +
            table_of("option", items_of(preparer.options));
  }
  return text;
}

}  // namespace editgauge
