#include "locate/locate.hpp"

#include "commands.hpp"
#include "image/decode.hpp"
#include "report/overlay.hpp"
#include "report/sheet.hpp"
#include "results/table.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

struct LocateArguments : PipelineArguments {
  std::string image;
  std::vector<std::string> texts;
  std::filesystem::path picture;
  bool json = false;
};

ExitStatus execute(const LocateArguments& arguments, Terminal& terminal) {
  terminal.set_quiet(arguments.quiet);
  if (!arguments.picture.empty()) require_picture_path(arguments.picture, {&arguments.image, 1});
  const Config config = load_config(arguments.config, arguments.overrides);
  const Image image = decode_image(ImageFile(arguments.image, arguments.image), config.decoding).image;
  Pipeline pipeline(config, arguments.settings, terminal);
  PoolContext context(pipeline.models());
  const auto found = Locator(locator_options_in(pipeline), context).find(image, arguments.texts);

  Json by_text;
  Table table{{"text", "box", "score"}};
  for (auto boxes = found.begin(); const std::string& text : arguments.texts) {
    Json& list = by_text[text] = Json::array();
    if (boxes->empty()) table.push_back({one_line(text), "nothing matches", ""});
    for (const auto& [box, score] : *boxes++) {
      const auto tenths = [](double corner) { return std::round(corner * 10) / 10; };
      list.push_back({{"box", to_json(Box{tenths(box.x1), tenths(box.y1), tenths(box.x2), tenths(box.y2)})},
                      {"score", std::round(score * 1e4) / 1e4}});
      table.push_back({one_line(text), fmt::format("{:.0f},{:.0f},{:.0f},{:.0f}", box.x1, box.y1, box.x2, box.y2),
                       fmt::format("{:.2f}", score)});
    }
  }
  terminal.print(arguments.json ? to_text(by_text) + '\n' : align(table, "llr"));
  if (!arguments.picture.empty())
    write_file(arguments.picture, encode_picture(draw_located(image, arguments.texts, found),
                                                 lower_case(arguments.picture.extension().string())));
  return ExitStatus::done;
}

}  // namespace

Command add_locate(CLI::App& app) {
  const auto arguments = std::make_shared<LocateArguments>();
  arguments->config = "auto";
  CLI::App* command = app.add_subcommand("locate", "Find the objects that phrases name in an image");
  command->add_option("IMAGE", arguments->image, "The image")->type_name("")->required();
  command->add_option("TEXT", arguments->texts, "What to look for, in English")
      ->type_name("")
      ->required()
      ->check([](const std::string& text) { return refuse_empty(std::string(trim(text))); });
  command->add_option("--config", arguments->config, "Take the models of this config (default: auto)")
      ->type_name("CONFIG")
      ->check(refuse_empty);
  command->add_flag("--json", arguments->json, "Print JSON");
  command->add_option("--out", arguments->picture, "Draw the boxes on the image")
      ->type_name("PICTURE")
      ->check(refuse_empty);
  add_pipeline_options(*command, *arguments);
  command->footer("Example:\n  editgauge locate dog.jpg dog 'red collar' --out found.png");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
