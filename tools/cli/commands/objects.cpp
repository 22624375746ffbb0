#include "commands.hpp"
#include "image/decode.hpp"
#include "objects/config.hpp"
#include "objects/forecast.hpp"
#include "objects/outcomes.hpp"
#include "objects/pictures.hpp"
#include "objects/workspace.hpp"
#include "report/overlay.hpp"
#include "report/sheet.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

using objects::Workspace;

struct ObjectsArguments : PipelineArguments {
  std::string entry;
  std::string image;
  std::string size;
  std::filesystem::path picture;
  std::filesystem::path folder;
  std::filesystem::path observations;
  std::optional<int> crop;
  std::vector<std::size_t> to_remove;
  std::vector<std::size_t> to_restore;
  std::vector<std::string> texts;
  std::string reason;
  bool json = false;

  [[nodiscard]] objects::ConfiguredSearch search() const {
    objects::ConfiguredSearch found =
        objects::search_in(load_config(config, overrides), entry, settings.plugin_folders);
    if (texts.empty()) return found;
    Json options = found.options.json();
    options["prompts"] = texts;
    if (texts.size() == 1 && options.at("label") == objects::Search().label) options["label"] = texts.front();
    return {Options(options), found.decoding};
  }
};

cv::Size parse_size(const std::string& text) {
  const std::vector<std::string> sides = split(lower_case(text), 'x');
  const cv::Size size(parse_number<int>(sides.front()).value_or(0), parse_number<int>(sides.back()).value_or(0));
  if (sides.size() != 2 || size.empty())
    throw Error("--size {}: give a width and a height in pixels, such as 960x640", text);
  limits::pixels.enforce(static_cast<std::uint64_t>(std::int64_t{size.width} * size.height), "--size " + text);
  return size;
}

void plan(const ObjectsArguments& arguments, Terminal& terminal) {
  if (arguments.image.empty() == arguments.size.empty())
    throw Error("give a CONFIG, and then either an IMAGE or --size; see `editgauge objects plan --help`");
  if (!arguments.picture.empty()) require_picture_path(arguments.picture, {&arguments.image, 1});
  const auto [options, decoding] = arguments.search();
  const objects::Search search = objects::read_search(options);
  std::optional<Image> image;
  if (!arguments.image.empty()) image = decode_image(ImageFile(arguments.image, arguments.image), decoding).image;
  const objects::Plan plan(search, image ? image->size() : parse_size(arguments.size));

  const Json forecast = objects::forecast(plan, search);
  terminal.print(arguments.json ? to_text(forecast, 2) + '\n' : objects::forecast_text(forecast));
  for (const std::string& warning : plan.warnings) terminal.warn(warning);
  if (!arguments.picture.empty())
    write_file(arguments.picture,
               encode_picture(draw_plan(plan, image), lower_case(arguments.picture.extension().string())));
  require_budget(plan.cost(), search.budget);
}

std::string all_tables(const Json& summary) {
  std::string text = objects::counts_table(summary);
  for (const std::string& table : {objects::outcomes_table(summary), objects::decisions_table(summary)})
    text += table.empty() ? "" : '\n' + table;
  return text;
}

std::string removals(const Json& summary) {
  return objects::decisions_table(summary) + fmt::format("The folder has {} and {}.\n",
                                                         counted(summary.at("decisions").size(), "decision"),
                                                         counted(summary.at("proposals"), "proposal"));
}

void publish(Workspace& workspace, const ObjectsArguments& arguments, Terminal& terminal,
             std::string (*for_people)(const Json&) = all_tables) {
  const Json summary = workspace.publish();
  terminal.print(arguments.json ? to_text(summary, 2) + '\n' : for_people(summary));
  terminal.note(fmt::format("Wrote {}. The model answered {}, and {} had a stored answer",
                            (arguments.folder / Workspace::overlay_name).string(),
                            counted(summary.at("work").at("requests_asked"), "request"),
                            to_text(summary.at("work").at("requests_reused"))));
}

void find(const ObjectsArguments& arguments, Terminal& terminal) {
  const objects::ConfiguredSearch search = arguments.search();
  Workspace workspace(arguments.folder, arguments.image, search.options, search.decoding, arguments.settings, terminal);
  publish(workspace, arguments, terminal);
}

void review(const ObjectsArguments& arguments, Terminal& terminal) {
  Workspace workspace(arguments.folder, arguments.overrides, arguments.settings, terminal);
  const std::size_t taken = arguments.observations.empty() ? 0 : workspace.observe(arguments.observations);
  workspace.keep_sheets(arguments.crop);
  publish(workspace, arguments, terminal);
  if (!arguments.observations.empty()) terminal.note("Took " + counted(taken, "new observation"));
  const std::filesystem::path sheets = arguments.folder / Workspace::sheets_name;
  terminal.note(fmt::format("The sheets are in {}. Fill in {} there, and give it to --observations", sheets.string(),
                            Workspace::form_name));
}

void decide(const ObjectsArguments& arguments, Terminal& terminal) {
  if (!arguments.to_remove.empty() && trim(arguments.reason).empty())
    throw Error("--remove needs a --reason, which is kept with the decision");
  Workspace workspace(arguments.folder, arguments.overrides, arguments.settings, terminal);
  if (!arguments.to_restore.empty()) workspace.restore(arguments.to_restore);
  if (!arguments.to_remove.empty()) workspace.remove(arguments.to_remove, arguments.reason);
  publish(workspace, arguments, terminal, removals);
}

void refine(const ObjectsArguments& arguments, Terminal& terminal) {
  Workspace workspace(arguments.folder, arguments.overrides, arguments.settings, terminal);
  workspace.refine(arguments.crop);
  publish(workspace, arguments, terminal);
}

using Work = void (*)(const ObjectsArguments&, Terminal&);

struct Action {
  CLI::App* arguments;
  Work work;
};

/// The subcommands, and the arguments that they share.
class Actions {
 public:
  explicit Actions(CLI::App& command) : command_(command) {}

  CLI::App& with_config(const char* name, const char* help, Work work, const char* example) {
    CLI::App& action = add(name, help, work, example);
    action.add_option("CONFIG", arguments.config, "A YAML config, or a shipped one's name")->type_name("")->required();
    action.add_option("--entry", arguments.entry, "The entry whose search to take, if they differ")->type_name("NAME");
    action.add_option("--text", arguments.texts, "Look for what these phrases name, in place of a grid of points")
        ->type_name("TEXT")
        ->check(refuse_empty);
    return action;
  }

  CLI::App& with_folder(const char* name, const char* help, Work work, const char* example) {
    CLI::App& action = add(name, help, work, example);
    action.add_option("DIR", arguments.folder, "The folder that `objects find` wrote")
        ->type_name("")
        ->required()
        ->check(refuse_empty);
    return action;
  }

  ExitStatus execute(Terminal& terminal) const {
    const auto chosen = std::ranges::find_if(actions_, [](const Action& action) { return action.arguments->parsed(); });
    if (chosen == actions_.end())
      throw Error("objects takes plan, find, review, decide or refine; see `editgauge objects --help`");
    terminal.set_quiet(arguments.quiet);
    try {
      chosen->work(arguments, terminal);
    } catch (const objects::OverBudget& refusal) {
      terminal.error(fmt::format("{}: {}", arguments.config.empty() ? arguments.folder.string() : arguments.config,
                                 refusal.what()));
      return ExitStatus::answer_is_no;
    }
    return ExitStatus::done;
  }

  ObjectsArguments arguments;

 private:
  CLI::App& add(const char* name, const char* help, Work work, const char* example) {
    CLI::App* action = command_.add_subcommand(name, help);
    action->add_flag("--json", arguments.json, "Print JSON");
    add_pipeline_options(*action, arguments);
    action->footer(fmt::format("Example:\n  editgauge objects {} {}", name, example));
    actions_.push_back({action, work});
    return *action;
  }

  CLI::App& command_;
  std::vector<Action> actions_;
};

}  // namespace

Command add_objects(CLI::App& app) {
  CLI::App* command = app.add_subcommand("objects", "Propose the many small objects of an image, and review them");
  command->require_subcommand(0, 1);
  command->footer("Example:\n  editgauge objects find objects coins.png --set search.object_size=50 --out coins");
  const auto actions = std::make_shared<Actions>(*command);
  ObjectsArguments& arguments = actions->arguments;
  const auto add_path = [](CLI::App& action, const char* name, const char* type, auto& path, const char* help) {
    return action.add_option(name, path, help)->type_name(type)->check(refuse_empty);
  };
  const auto add_crop = [&](CLI::App& action, const char* help) {
    action.add_option("--crop", arguments.crop, help)
        ->type_name("PIXELS")
        ->check(CLI::Range(objects::least_crop, objects::greatest_crop).description(""));
  };
  const auto add_ids = [](CLI::App& action, const char* name, std::vector<std::size_t>& ids, const char* help) {
    return action.add_option(name, ids, help)
        ->type_name("ID,...")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check([](const std::string& id) {
          return parse_number<int>(id) > 0 ? "" : fmt::format("{} is no id; give each one, as in 5,6,7", id);
        });
  };

  CLI::App& planning = actions->with_config("plan", "Count what a search would cost, without any weights", plan,
                                            "corn --size 480x500 --draw tiles.png");
  add_path(planning, "IMAGE", "", arguments.image, "The image");
  add_path(planning, "--size", "WxH", arguments.size, "Its size, in its place");
  add_path(planning, "--draw", "FILE.png", arguments.picture, "Draw the tiles");

  CLI::App& finding = actions->with_config("find", "Propose an image's objects", find,
                                           "objects coins.png --set search.object_size=50 --out coins");
  add_path(finding, "IMAGE", "", arguments.image, "The image")->required();
  add_path(finding, "--out", "DIR", arguments.folder, "The folder to write; the same command resumes in it")
      ->required();

  CLI::App& reviewing = actions->with_folder("review", "Write sheets for a reviewer, and take their observations",
                                             review, "coins --observations coins/sheets/observations.json");
  add_path(reviewing, "--observations", "FILE", arguments.observations,
           "A reviewer's JSON, whose points become prompts");
  add_crop(reviewing, "The side of a sheet's crop (default: 160)");

  CLI::App& deciding = actions->with_folder("decide", "Remove proposals, or list the removals", decide,
                                            "coins --remove 7 --reason 'a shadow'");
  CLI::Option* removal = add_ids(deciding, "--remove", arguments.to_remove, "The proposals to remove");
  deciding.add_option("--reason", arguments.reason, "Why")->type_name("TEXT")->needs(removal);
  add_ids(deciding, "--restore", arguments.to_restore, "Take back the removal of these");

  add_crop(actions->with_folder("refine", "Ask about each proposal again, close up", refine, "coins"),
           "The side of a close-up (default: the config's, or 120)");
  return {command, [actions](Terminal& terminal) { return actions->execute(terminal); }};
}

}  // namespace editgauge::cli
