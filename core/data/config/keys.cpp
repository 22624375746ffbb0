#include "config/keys.hpp"

#include <algorithm>
#include <editgauge/context.hpp>

#include "api/names.hpp"
#include "config/config.hpp"

namespace editgauge {
namespace {

template <class Enumeration>
Option choice(const char* name, const char* help) {
  const auto names = spellings(Enumeration{});
  return {.name = name, .help = help, .choices = {names.begin(), names.end()}};
}

Option timeout() {
  return {.name = "timeout",
          .type = OptionType::number,
          .help = "seconds that an entry may take for one pair; more than 0",
          .range = {0}};
}

}  // namespace

Option default_precision_key() {
  const std::vector<Option> of_models = model_options();
  Option key = *std::ranges::find(of_models, "precision", &Option::name);
  key.name = "default_precision";
  key.help = "the precision of every model whose own is auto";
  return key;
}

std::vector<Option> top_level_keys() {
  std::vector<Option> keys{
      {"metric_configs", OptionType::group, "the entries, each a column of the results"},
      {.name = "dataset", .type = OptionType::group, .help = "the pairs", .members = dataset_keys()},
      {"prepare", OptionType::group,
       "the preparers by their keys, each with its options, in the order in which they run"},
      {"parser_grounder_config", OptionType::group, "GEditBench v2's way to write the preparer parser-grounder"},
      timeout(),
      default_precision_key(),
      {"_base_", OptionType::group, "other files to refer to, by name"}};
  for (const char* name : foreign_keys) keys.push_back({name});
  return keys;
}

std::vector<Option> dataset_keys() {
  return {{"path", OptionType::path,
           "a pairs file, a suite's file, a folder, or hf://datasets/OWNER/NAME; --pairs replaces it"},
          {"root", OptionType::path, "the folder that the pairs' paths are relative to"},
          {"boxes", OptionType::path, "JSON Lines of key and coords, or a COCO file; --boxes replaces it"},
          {"split", OptionType::text, "which split of a folder of tables to read"},
          {"columns", OptionType::group, "for a field such as ref, the column that holds it"},
          {"where", OptionType::group, "for a column, the value that a row must have to be read"},
          {"captions", OptionType::path, "MagicBrush's captions; by default, local_captions.json in its folder"},
          choice<Turns>("turns", "which of MagicBrush's results to score"),
          choice<PairsFormat>("format", "the kind of pairs file"),
          {"reader", OptionType::text, "the key of the plugin that reads the pairs, if their suffix does not tell"},
          {"reader_options", OptionType::group, "that plugin's options"},
          {"editors", OptionType::group, "for each editor, a folder or a template such as out/{key}.png"},
          choice<BoxFormat>("box_format", "the order of a box's four numbers"),
          choice<BoxUnits>("box_units", "what a box's numbers count"),
          choice<Rendering>("decoding", "score images as displayed, or as a suite's own script loads them"),
          {.name = "background",
           .type = OptionType::numbers,
           .help = "the red, green and blue that transparent pixels are laid on; white by default",
           .range = {0, 255}},
          choice<MaskRegion>("mask_region", "which pixels of a mask image are the edited region")};
}

std::vector<Option> entry_keys() {
  Option scope = choice<Scope>("scope", "the part of the picture to score; none is the same as all");
  scope.choices.emplace_back("none");
  return {
      {"pipe_name", OptionType::text, "the pipe's key"},
      {"init_config", OptionType::group, "the pipe's options"},
      {"default_config", OptionType::group, "values for what init_config leaves out"},
      {"metric", OptionType::text, "one of the pipe's metrics; by default, the entry's name"},
      {"runtime_params", OptionType::group, "the metric's options"},
      scope,
      choice<Role>("role", "see only the boxes with this role"),
      choice<Against>("against", "the image to compare the edit with"),
      {"meta", OptionType::texts, "further fields of the pairs that the pipe may read"},
      choice<Direction>("direction", "which way is better, in place of the metric's own"),
      {"formula", OptionType::text, "in place of a pipe: arithmetic on other entries, such as sqrt(follows * keeps)"},
      {"range", OptionType::numbers, "the lowest and the highest value that a formula can give"},
      timeout()};
}

std::vector<std::string> names_of(std::span<const Option> options) {
  std::vector<std::string> names;
  for (const Option& option : options) names.push_back(option.name);
  return names;
}

}  // namespace editgauge
