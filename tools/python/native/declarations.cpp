#include "declarations.hpp"

#include <editgauge/context.hpp>

#include "api/names.hpp"
#include "registry/declaration.hpp"

namespace editgauge::python {
namespace {

/// An open end is null.
Range range_from(const Json& ends) {
  Range range;
  if (ends.at(0).is_number()) range.lowest = ends.at(0);
  if (ends.at(1).is_number()) range.highest = ends.at(1);
  return range;
}

std::vector<Option> options_from(const Json& declared) {
  std::vector<Option> options = declared.value("has_sam", false) ? model_options() : std::vector<Option>();
  for (const Json& option : declared.at("options")) {
    options.push_back({.name = option.at("name"),
                       .type = named<OptionType>(option.at("type").get<std::string>()),
                       .help = option.at("help"),
                       .default_value = option.at("default"),
                       .required = option.at("required"),
                       .range = range_from(option.at("range")),
                       .choices = option.at("choices")});
  }
  return options;
}

/// Its key has a colon, which a library's may not.
template <class Declaration>
Declaration checked(Declaration declaration, const std::string& key) {
  declaration.key = "python";
  check_declaration(declaration);
  declaration.key = key;
  return declaration;
}

}  // namespace

PipeDeclaration pipe_from(const std::string& key, const Json& declared) {
  PipeDeclaration pipe{.help = declared.at("help"), .options = options_from(declared)};
  for (const Json& metric : declared.at("metrics")) {
    pipe.metrics.push_back({.name = metric.at("name"),
                            .help = metric.at("help"),
                            .direction = named<Direction>(metric.at("direction").get<std::string>()),
                            .range = range_from(metric.at("range")),
                            .version = metric.at("version"),
                            .needs_boxes = metric.at("needs_boxes"),
                            .uses_scope = metric.at("uses_scope"),
                            .options = options_from(metric),
                            .reads = metric.at("reads"),
                            .sees_target = metric.at("sees_target")});
  }
  // With this, an entry need not name a pipe's only metric.
  pipe.metrics_for = [metrics = pipe.metrics](const Options& /*init_config*/) { return metrics; };
  return checked(std::move(pipe), key);
}

PreparerDeclaration preparer_from(const std::string& key, const Json& declared) {
  const Json& preparer = declared.at("preparer");
  return checked(PreparerDeclaration{.help = declared.at("help"),
                                     .options = options_from(declared),
                                     .version = preparer.at("version"),
                                     .reads = preparer.at("reads"),
                                     .reads_edit = preparer.at("reads_edit"),
                                     .gives_boxes = preparer.at("gives_boxes"),
                                     .gives_mask = preparer.at("gives_mask"),
                                     .gives_matrix = preparer.at("gives_matrix"),
                                     .gives_text = preparer.at("gives_text")},
                 key);
}

}  // namespace editgauge::python
