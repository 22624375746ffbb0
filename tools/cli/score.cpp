#include <algorithm>
#include <cmath>

#include "commands.hpp"
#include "image/decode.hpp"
#include "results/table.hpp"
#include "support/names.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

constexpr const char* default_config =
#include "default_config.inc"
    ;

struct ScoreArguments : PipelineArguments {
  std::string ref;
  std::string edited;
  std::vector<std::string> boxes;
  bool json = false;
};

Box parse_box(const std::string& text) {
  std::vector<double> corners;
  for (const std::string& piece : split(text, ',')) corners.push_back(parse_number<double>(trim(piece)).value_or(NAN));
  if (corners.size() != 4 || !std::ranges::all_of(corners, [](double corner) { return std::isfinite(corner); })) {
    throw Error("--box {}: a box is four numbers, X1,Y1,X2,Y2, such as 10,20,110,220", text);
  }
  return {corners[0], corners[1], corners[2], corners[3]};
}

std::string as_table(const PairResult& result, std::span<const Column> columns) {
  Table table;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Score& score = result.scores[i];
    if (const Null* null = score.null()) {
      table.push_back({columns[i].name, "null", fmt::format("{}: {}", name_of(null->kind), null->reason)});
    } else {
      table.push_back({columns[i].name, format_score(*score.value())});
    }
    for (const BoxEvidence& evidence : score.evidence.boxes) {
      const auto& [x1, y1, x2, y2] = evidence.box;
      table.push_back({fmt::format("  box {},{},{},{}", x1, y1, x2, y2),
                       evidence.value ? format_score(*evidence.value) : "skipped", evidence.skipped});
    }
  }
  return align(table, "lll");
}

ExitStatus execute(const ScoreArguments& arguments, Terminal& terminal) {
  terminal.set_quiet(arguments.quiet);
  Pair pair{.key = std::filesystem::path(arguments.edited).stem(), .ref = arguments.ref, .edited = arguments.edited};
  std::ranges::transform(arguments.boxes, std::back_inserter(pair.boxes), parse_box);
  if (arguments.config.empty() && pair.boxes.empty())
    throw Error("without --config the metric is iou, which needs a --box");

  Pipeline pipeline(arguments.config.empty() ? parse_config(default_config, "the default config", arguments.overrides)
                                             : load_config(arguments.config, arguments.overrides),
                    arguments.settings, terminal);
  const ImageFile ref = read_image(pair.ref);
  Sample sample(ref.image, read_image(pair.edited).image);
  sample.boxes = pair.boxes;
  pipeline.load_models();

  const PairResult result{.pair = &pair, .scores = pipeline.score(sample), .flags = sample.flags};
  const std::vector<Column> columns = pipeline.columns();
  Json record = result_record(result, columns);
  if (arguments.json) {
    record["evidence"] = evidence_records(result, columns);
    terminal.print(to_text(record) + '\n');
  } else {
    terminal.print(as_table(result, columns));
    for (const Json& flag : record["flags"]) terminal.note("Flag: " + flag.get<std::string>());
  }
  return record["nulls"].empty() ? ExitStatus::done : ExitStatus::incomplete;
}

}  // namespace

Command add_score(CLI::App& app) {
  const auto arguments = std::make_shared<ScoreArguments>();
  CLI::App* command = app.add_subcommand("score", "Score one pair");
  command->add_option("REF", arguments->ref, "The reference image")->type_name("")->required();
  command->add_option("EDITED", arguments->edited, "The edited image")->type_name("")->required();
  command->add_option("--box", arguments->boxes, "A box, in the reference's pixels")->type_name("X1,Y1,X2,Y2");
  command->add_option("--config", arguments->config, "The YAML config (default: iou on SAM 2.1 tiny)")
      ->type_name("CONFIG");
  command->add_flag("--json", arguments->json, "Print the result and its evidence as JSON");
  add_pipeline_options(*command, *arguments);
  command->footer("Example:\n  editgauge score dog.jpg dog_red.jpg --box 47,143,512,512");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
