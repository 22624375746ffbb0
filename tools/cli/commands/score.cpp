#include <fmt/ranges.h>

#include <ranges>

#include "api/names.hpp"
#include "dataset/fields.hpp"
#include "report/overlay.hpp"
#include "report/sheet.hpp"
#include "results/table.hpp"
#include "runner/pair_scorer.hpp"
#include "sample/preparation.hpp"
#include "support/text.hpp"
#include "worker.hpp"

namespace editgauge::cli {
namespace {

struct ScoreArguments : WorkerArguments {
  std::vector<std::string> images;
  std::vector<std::string> boxes;
  std::string instruction;
  std::string overlay;
  bool json = false;
};

Pair pair_of(const ScoreArguments& arguments) {
  std::vector<std::string> images = arguments.images;
  std::vector<std::string> boxes = arguments.boxes;
  // --box takes any number of values, and so also the images if they come after it.
  for (const auto given = std::ssize(images); images.size() < 2 && !boxes.empty() && !parse_boxes(boxes.back());
       boxes.pop_back()) {
    images.insert(images.begin() + given, boxes.back());
  }
  if (images.size() != 2) throw Error("score takes two images, REF and EDITED; see `editgauge score --help`");

  Pair pair{.key = std::filesystem::path(images[1]).stem(), .ref = images[0], .edited = images[1]};
  if (!arguments.instruction.empty()) pair.meta = to_text({{"instruction", arguments.instruction}});
  for (const std::string& text : boxes) {
    const auto parsed = parse_boxes(text);
    if (!parsed || parsed->empty())
      throw Error("--box {}: a box is four numbers, X1,Y1,X2,Y2, such as 10,20,110,220", text);
    pair.boxes.insert(pair.boxes.end(), parsed->begin(), parsed->end());
  }
  return pair;
}

/// Why it was skipped, or else the facts that are true of it, such as "lost".
std::string remark_on(const BoxEvidence& box) {
  if (!box.skipped.empty() || !box.facts.is_object()) return box.skipped;
  std::vector<std::string> names;
  for (const auto& [name, fact] : box.facts.items()) {
    if (fact == true) names.push_back(name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string as_table(const std::vector<Score>& scores, std::span<const Column> columns) {
  Table table;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Score& score = scores[i];
    if (const Null* null = score.null()) {
      table.push_back({columns[i].name, "null", fmt::format("{}: {}", name_of(null->kind), null->reason)});
    } else {
      table.push_back({columns[i].name, format_score(*score.value())});
    }
    for (const BoxEvidence& evidence : score.evidence.boxes | std::views::take(most_boxes)) {
      const auto& [x1, y1, x2, y2] = evidence.box;
      table.push_back({fmt::format("  box {},{},{},{}", x1, y1, x2, y2),
                       evidence.value ? format_score(*evidence.value) : "skipped", remark_on(evidence)});
    }
    if (score.evidence.boxes.size() > most_boxes)
      table.push_back(
          {fmt::format("  and {} more", score.evidence.boxes.size() - most_boxes), "", "--json has them all"});
  }
  return align(table, "lll");
}

std::string found_objects(const Json& prepared) {
  Table table{{"found", "role", "in", "box"}};
  for (const Json& findings : prepared) {
    for (const auto& [label, role, is_in_edit, box, score] : preparation_from(findings).objects)
      table.push_back({one_line(label), name_of(role), is_in_edit ? "edit" : "reference",
                       fmt::format("{},{},{},{}", box.x1, box.y1, box.x2, box.y2)});
  }
  return table.size() > 1 ? '\n' + align(table, "llll") : "";
}

ExitStatus execute(const ScoreArguments& arguments, Terminal& terminal) {
  terminal.set_quiet(arguments.quiet);
  const Pair pair = pair_of(arguments);
  if (arguments.config.empty() && pair.boxes.empty() && arguments.instruction.empty())
    throw Error("without --config, give an --instruction to find the boxes from, or a --box");
  const bool takes_auto = arguments.config.empty() && pair.boxes.empty();
  const std::string default_config = takes_auto ? "auto" : "sam-iou-tiny";
  if (!arguments.overlay.empty()) require_picture_path(arguments.overlay, std::array{pair.ref, pair.edited});
  const Config config = load_config(arguments.config.empty() ? default_config : arguments.config, arguments.overrides);
  const Dataset in_pixels{.decoding = config.decoding};
  // Before any download.
  for (const std::string& image : {pair.ref, pair.edited}) read_raster(ImageFile(in_pixels.locate(image), image));

  Pipeline pipeline(config, arguments.settings_with_cache(), terminal);
  pipeline.prepare_models();
  PairScorer scorer(pipeline, in_pixels, {.keeps_sample = !arguments.overlay.empty()});
  LoadedPair loaded = scorer.load(pair);
  if (!loaded.failure.empty()) throw Error(loaded.failure);
  scorer.score(loaded);
  const PairResult& result = loaded.result;

  const std::vector<Column>& columns = pipeline.columns();
  Json record = result_record(result, columns);
  if (arguments.json) {
    record["evidence"] = evidence_records(result, columns);
    if (!result.facts.prepared.is_null()) record["prepared"] = result.facts.prepared;
    terminal.print(to_text(record) + '\n');
  } else {
    terminal.print(as_table(result.scores, columns) + found_objects(result.facts.prepared));
    for (const Json& flag : record["flags"])
      terminal.note("Flag: " + plain_text(flag) + (flag == "shifted" ? " by " + to_text(record["shift"]) : ""));
  }
  if (!arguments.overlay.empty()) {
    write_sheet(arguments.overlay, loaded.sample.value(), result.scores, columns, pipeline.fingerprints());
  }
  // Which of auto's entries apply depends on the instruction and the picture.
  const auto is_missing = [&](const Score& score) {
    return score.null() != nullptr && (!takes_auto || score.null()->kind == NullKind::failed);
  };
  return std::ranges::any_of(result.scores, is_missing) ? ExitStatus::incomplete : ExitStatus::done;
}

}  // namespace

Command add_score(CLI::App& app) {
  const auto arguments = std::make_shared<ScoreArguments>();
  CLI::App* command = app.add_subcommand("score", "Score one pair");
  command->add_option("IMAGES", arguments->images, "The reference, then the edited image")->type_name("REF EDITED");
  command->add_option("--box", arguments->boxes, "A box, in the reference's pixels")->type_name("X1,Y1,X2,Y2");
  command->add_option("--config", arguments->config, "The YAML config (default: auto; with a --box, sam-iou-tiny)")
      ->type_name("CONFIG");
  command->add_option("--instruction", arguments->instruction, "What the editor was asked to do")->type_name("TEXT");
  command->add_flag("--json", arguments->json, "Print the result and its evidence as JSON");
  command->add_option("--overlay", arguments->overlay, "Draw the pair with its boxes and masks")
      ->type_name("FILE.png")
      ->check(refuse_empty);
  arguments->add_to(*command);
  command->footer("Example:\n  editgauge score dog.jpg dog_red.jpg --instruction 'Make the dog red'");
  return {command, [arguments](Terminal& terminal) { return execute(*arguments, terminal); }};
}

}  // namespace editgauge::cli
