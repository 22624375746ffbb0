#include "dataset/dataset.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <map>

#include "dataset/folder_layout.hpp"
#include "dataset/row.hpp"
#include "dataset/side_boxes.hpp"
#include "dataset/suites/suites.hpp"
#include "image/header.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

using Identity = std::pair<std::string, std::string>;

Identity identity_of(const Pair& pair) { return {pair.key, pair.editor.value_or("")}; }

bool is_json(const DatasetSettings& settings, std::string_view text) {
  if (settings.format != PairsFormat::automatic)
    return settings.format == PairsFormat::json || settings.format == PairsFormat::jsonl;
  const std::string suffix = lower_case(settings.path.extension().string());
  std::string_view start = trim(text);
  while (start.starts_with('#') || start.starts_with("//"))
    start = trim(start.substr(std::min(start.find('\n'), start.size())));
  if (start.empty() || start.starts_with('{') || suffix == ".json" || suffix == ".jsonl" || suffix == ".ndjson")
    return true;
  return start.starts_with('[') && suffix != ".csv" && suffix != ".tsv";  // A table's title may start with one too.
}

/// Adds a row's one box to an earlier row's pair. False if the two are not about the same pictures.
bool join_box(Pair& pair, const Pair& row, const std::string& file) {
  const bool same_files =
      pair.ref == row.ref && pair.edited == row.edited && pair.mask == row.mask && pair.target == row.target;
  if (!same_files) return false;
  if (pair.malformed.empty()) pair.malformed = row.malformed;
  if (!row.labels.empty()) pair.labels.resize(pair.boxes.size());
  pair.boxes.insert(pair.boxes.end(), row.boxes.begin(), row.boxes.end());
  pair.roles.insert(pair.roles.end(), row.roles.begin(), row.roles.end());
  pair.labels.insert(pair.labels.end(), row.labels.begin(), row.labels.end());
  pair.labels.resize(pair.labels.empty() ? 0 : pair.boxes.size());
  pair.edited_boxes.insert(pair.edited_boxes.end(), row.edited_boxes.begin(), row.edited_boxes.end());
  limits::boxes.enforce(pair.boxes.size(), fmt::format("{}:{}", file, row.line));
  if (pair.malformed.empty() && !pair.roles.empty() && pair.roles.size() != pair.boxes.size()) {
    pair.malformed = fmt::format("{}:{}: only some of the pair's rows have a role; give one in each", file, row.line);
  }
  return true;
}

std::vector<Pair> read_pairs_file(const DatasetSettings& settings, const std::string& text, Reporter& reporter) {
  // Reasons name the file alone, so that results do not depend on the working directory.
  const std::string name = settings.path.filename().string();
  RowReader reader(name, {.needs_edited = settings.editors.empty(), .declared_format = settings.box_format}, reporter);
  std::vector<Pair> pairs;
  std::map<Identity, std::size_t> still_gathering_boxes;
  const RowSink sink = [&](const Row& row) {
    Pair pair = reader.read(row);
    if (pair.is_one_box) {
      const auto [earlier, is_new] = still_gathering_boxes.try_emplace(identity_of(pair), pairs.size());
      if (!is_new && join_box(pairs[earlier->second], pair, name)) return;
    }
    pairs.push_back(std::move(pair));
  };
  (is_json(settings, text) ? read_json_rows : read_table_rows)(text, settings.path.string(), sink);
  return pairs;
}

std::vector<std::string> find_repeats(const Dataset& dataset) {
  std::vector<std::string> repeats;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> lines;
  for (const Pair& pair : dataset.pairs) {
    const std::string_view editor = pair.editor ? std::string_view(*pair.editor) : std::string_view();
    const auto [earlier, is_new] = lines.try_emplace({pair.key, editor}, pair.line);
    if (is_new) continue;
    repeats.push_back(fmt::format("{}:{}: the pair '{}'{} is already on line {}; give each pair its own key or editor",
                                  dataset.file.string(), pair.line, pair.key,
                                  pair.editor ? fmt::format(" of the editor '{}'", editor) : "", earlier->second));
  }
  return repeats;
}

}  // namespace

Dataset read_dataset(const DatasetSettings& settings, Reporter& reporter, std::vector<std::string>& repeats) {
  const fs::path path = suite_file_in(settings.path, settings.format).value_or(settings.path);
  Dataset dataset{.file = path, .convention = settings.convention(), .decoding = settings.decoding};
  std::vector<Editor> editors = settings.editors;
  if (is_present(path) && fs::is_directory(path)) {
    if (!settings.root.empty()) reporter.warn(fmt::format("{}: dataset.root has no effect on a folder", path.string()));
    dataset.folder = resolve_path({}, path.string());
    dataset.pairs = pairs_in_folder(dataset.folder, reporter);
    if (editors.empty()) editors = editors_in_folder(dataset.folder, reporter);
  } else {
    const std::string text = read_text(path);
    const bool is_a_pipe = !fs::is_regular_file(path) || path == "/dev/stdin";
    dataset.folder =
        settings.root.empty() ? resolve_path({}, is_a_pipe ? "" : path.parent_path().string()) : settings.root;
    if (!read_suite(settings, text, dataset, reporter)) dataset.pairs = read_pairs_file(settings, text, reporter);
  }
  if (!editors.empty()) dataset.pairs = assign_editors(dataset.pairs, editors, reporter);
  if (!settings.boxes.empty()) add_side_boxes(settings, dataset, reporter);

  if (std::ranges::none_of(dataset.pairs, &std::string::empty, &Pair::malformed)) {
    throw Error("{}: it holds no usable pair{}", path.string(),
                dataset.pairs.empty()
                    ? R"(; write one such as {"ref": "a.png", "edited": "b.png", "coords": [[10, 20, 110, 220]]})"
                    : ". The first fault is: " + dataset.pairs.front().malformed);
  }
  repeats = find_repeats(dataset);
  for (Pair& pair : dataset.pairs) pair.index = dataset.pairs_in_input++;
  return dataset;
}

Dataset read_dataset(const DatasetSettings& settings, Reporter& reporter) {
  std::vector<std::string> repeats;
  Dataset dataset = read_dataset(settings, reporter, repeats);
  if (!repeats.empty()) throw Error("{}", repeats.front());
  return dataset;
}

void survey_boxes(const Dataset& dataset, Reporter& reporter) {
  constexpr std::size_t sample_size = 100;
  ConventionSurvey survey(dataset.convention);
  for (std::size_t i = 0; i < dataset.pairs.size(); i += dataset.pairs.size() / sample_size + 1) {
    const Pair& pair = dataset.pairs[i];
    try {
      if (!pair.boxes.empty())
        survey.add(pair.boxes,
                   read_header(ImageBytes(InputFile(dataset.locate(pair.ref))), dataset.decoding.rendering).size,
                   pair.may_be_xywh);
    } catch (const Error&) {
      continue;  // The pair's own null will say what is wrong with its image.
    }
  }
  if (const auto refusal = survey.refusal()) throw Error("{}: {}", dataset.file.string(), *refusal);
  if (const auto advice = survey.advice()) reporter.warn(fmt::format("{}: {}", dataset.file.string(), *advice));
}

}  // namespace editgauge
