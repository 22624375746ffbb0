#include <fmt/ranges.h>

#include "commands.hpp"
#include "config/shipped.hpp"
#include "grading/grading.hpp"
#include "grading/protocol.hpp"
#include "grading/tables.hpp"
#include "locate/locate.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

using Paths = std::vector<std::filesystem::path>;

struct EvalArguments : PipelineArguments {
  Paths truths;
  Paths images;
  Paths detections;
  Paths boundaries;
  std::vector<std::string> protocols;
  std::string first_click = "deepest";
  grading::Settings grading;
  std::filesystem::path out;
};

std::vector<std::string> protocol_names() {
  std::vector<std::string> names;
  for (const grading::Protocol* protocol : grading::protocols) names.emplace_back(protocol->name);
  return names;
}

std::vector<grading::TruthFiles> data_of(const EvalArguments& arguments) {
  const std::size_t sets = arguments.truths.size();
  const auto path_for = [&](std::size_t set, const Paths& paths, std::string_view option) {
    if (paths.size() > 1 && paths.size() != sets)
      throw Error("there are {} --truth and {} {}; give one for all, or one for each", sets, paths.size(), option);
    return paths.empty() ? std::filesystem::path() : paths[set % paths.size()];
  };
  std::vector<grading::TruthFiles> data;
  for (std::size_t i = 0; i < sets; ++i) {
    data.push_back({arguments.truths[i], path_for(i, arguments.images, "--images"),
                    path_for(i, arguments.detections, "--detections"),
                    path_for(i, arguments.boundaries, "--boundaries")});
  }
  return data;
}

grading::Settings settings_of(const EvalArguments& arguments) {
  grading::Settings settings = arguments.grading;
  settings.random_click = arguments.first_click == "random";
  const auto is_named = [&](const std::string& name) { return std::ranges::count(arguments.protocols, name) > 0; };
  for (const std::string& name : protocol_names()) {
    if (is_named(name) || (is_named("all") && name != "text")) settings.protocols.push_back(name);
  }
  const auto require_use = [&](bool is_given, std::string_view option, const std::vector<std::string>& users) {
    if (is_given && std::ranges::find_first_of(users, settings.protocols) == users.end())
      throw Error("{} is only for the protocol {}; add that to --protocol", option, fmt::join(users, " or "));
  };
  require_use(!arguments.detections.empty(), "--detections", {"instances"});
  require_use(!arguments.boundaries.empty(), "--boundaries", {"edges"});
  require_use(settings.grid != grading::Settings().grid, "--grid", {"proposals"});
  require_use(settings.save_masks, "--save-masks", {"instances", "proposals", "text"});
  return settings;
}

/// An option that takes several values also takes CONFIG, if that comes right after it.
void take_back_config(EvalArguments& arguments) {
  const auto take_from = [&](auto& values, auto is_config) {
    if (!arguments.config.empty() || values.empty()) return;
    const auto found = std::find_if(values.begin() + 1, values.end(), is_config);
    if (found == values.end()) return;
    arguments.config = *found;
    values.erase(found);
  };
  const auto is_config = [](const std::filesystem::path& path) {
    return path.extension() == ".yaml" || path.extension() == ".yml" ||
           std::ranges::count(shipped_config_names(), path.string()) > 0;
  };
  for (Paths* paths : {&arguments.truths, &arguments.images, &arguments.detections, &arguments.boundaries})
    take_from(*paths, is_config);
  take_from(arguments.protocols, [&](const std::string& word) { return is_config(word) || is_present(word); });

  std::vector<std::string> names = protocol_names();
  names.emplace_back("all");
  for (const std::string& name : arguments.protocols) {
    if (std::ranges::count(names, name) == 0)
      throw Error("--protocol: '{}' is no protocol. {}", name, suggest(name, names));
  }
  if (arguments.config.empty()) throw Error("CONFIG is required; see `editgauge segmenter-eval --help`");
}

ExitStatus execute(EvalArguments arguments, Terminal& terminal) {
  terminal.set_quiet(arguments.quiet);
  take_back_config(arguments);
  grading::Settings settings = settings_of(arguments);
  const Config config = load_config(arguments.config, arguments.overrides);
  settings.decoding = config.decoding;
  Pipeline pipeline(config, arguments.settings, terminal);
  if (std::ranges::count(settings.protocols, "text") > 0)
    settings.detector = locator_options_in(pipeline).group("detector");
  const Json summary = grading::grade_segmenters(pipeline, data_of(arguments), settings, arguments.out, terminal);
  for (const char* gap = ""; const auto& [title, rows, sides] : grading::tables_of(summary))
    terminal.print(fmt::format("{}{}\n{}", std::exchange(gap, "\n"), title, align(rows, sides)));
  terminal.note(fmt::format("Wrote {}", (arguments.out / "report.html").string()));

  ExitStatus status = ExitStatus::done;
  for (const auto& [name, entry] : summary.at("entries").items()) {
    if (entry.at("prompts") != entry.at("unanswered")) continue;
    terminal.error(fmt::format("{} gave no mask at all", name));
    status = ExitStatus::incomplete;
  }
  return status;
}

}  // namespace

Command add_segmenter_eval(CLI::App& app) {
  const auto arguments = std::make_shared<EvalArguments>();
  grading::Settings& settings = arguments->grading;
  CLI::App* command =
      app.add_subcommand("segmenter-eval", "Grade a config's segmenters against outlines that people drew");
  const auto add_paths = [&](const char* name, const char* type, Paths& paths, const char* help) {
    return command->add_option(name, paths, help)->type_name(type)->check(refuse_empty);
  };
  const auto add_count = [&](const char* name, auto& count, int least, int most, const char* help) {
    command->add_option(name, count, help)->type_name("N")->check(CLI::Range(least, most).description(""));
  };
  constexpr int any = std::numeric_limits<int>::max();

  command->add_option("CONFIG", arguments->config, "A YAML config, or a shipped one's name")->type_name("");
  add_paths("--truth", "FILE", arguments->truths, "A COCO file with masks; one for each data set")->required();
  add_paths("--images", "DIR", arguments->images, "The folder of its images")->required();
  command
      ->add_option("--protocol", arguments->protocols,
                   fmt::format("Any of {}; or all, which leaves out text", fmt::join(protocol_names(), ", ")))
      ->type_name("NAME")
      ->delimiter(',')
      ->required();
  command->add_option("--out", arguments->out, "The folder to write the results to")
      ->type_name("DIR")
      ->required()
      ->check(refuse_empty);
  add_count("--limit", settings.limit, 1, any, "Take only the first N images of each data set, by id");
  add_count("--min-area", settings.min_area, 0, any, "For point, box and clicks: only objects of at least N pixels");
  add_count("--per-image", settings.per_image, 1, any,
            "For point, box and clicks: draw at most N objects of each image");
  add_count("--seed", settings.seed, 0, any, "For that draw, and for random clicks (default: 0)");
  command->add_option("--first-click", arguments->first_click, "deepest (the default) or random")
      ->type_name("WHERE")
      ->check(CLI::IsMember({"deepest", "random"}).description(""));
  add_paths("--detections", "FILE", arguments->detections,
            "For instances: a detector's boxes as COCO results (default: the true ones)");
  add_count("--grid", settings.grid, 1, 128, "For proposals: N by N points (default: 32; the paper has 64)");
  add_paths("--boundaries", "DIR", arguments->boundaries,
            "For edges: images of the true boundaries (default: the masks' outlines)");
  command->add_flag("--save-masks", settings.save_masks,
                    "Also write the masks of instances, proposals and text, as COCO results");
  add_pipeline_options(*command, *arguments);
  command->footer(
      "Example:\n  editgauge segmenter-eval segmenters --truth instances.json --images photos --protocol point box "
      "--out grades");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
