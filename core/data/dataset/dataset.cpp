#include "dataset/dataset.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <map>

#include "dataset/folder_layout.hpp"
#include "dataset/hub_dataset.hpp"
#include "dataset/row.hpp"
#include "dataset/side_boxes.hpp"
#include "dataset/suites/suite_table.hpp"
#include "dataset/suites/suites.hpp"
#include "dataset/table_files.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"
#include "support/first_places.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

fs::path locate_in(const fs::path& folder, const std::string& written) {
  if (written.empty()) return {};
  std::string slashed = written;
  std::ranges::replace(slashed, '\\', '/');
  if (slashed != written || !is_ascii(written)) {
    for (const std::string& spelling : {written, slashed, composed(slashed), decomposed(slashed)}) {
      if (auto path = resolve_path(folder, spelling); is_present(path)) return path;
    }
  }
  return resolve_path(folder, slashed);
}

std::string identity_of(const Pair& pair) { return pair.key + '\0' + pair.editor.value_or(""); }

bool is_json(const DatasetSettings& settings, TextReader& text) {
  if (settings.format != PairsFormat::automatic)
    return settings.format == PairsFormat::json || settings.format == PairsFormat::jsonl;
  const std::string suffix = lower_case(settings.path.extension().string());
  const std::vector<std::string> start = first_lines(text, 1);
  if (start.empty() || start[0].starts_with('{') || suffix == ".json" || suffix == ".jsonl" || suffix == ".ndjson")
    return true;
  return start[0].starts_with('[') && suffix != ".csv" && suffix != ".tsv";  // A table's title may start with one too.
}

/// Adds a row's one box to an earlier row's pair.
void join_box(Pair& pair, const Pair& row, const std::string& file) {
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
}

PairList pairs_of_rows(const DatasetSettings& settings, Reporter& reporter, const RowSource& read) {
  // Reasons name the file alone, so that results do not depend on the working directory.
  const std::string name = settings.path.filename().string();
  RowReader reader(name, {.needs_edited = settings.rows_need_edits(), .declared_format = settings.box_format},
                   reporter);
  PairList pairs;
  PairList further_boxes;
  std::multimap<std::size_t, std::size_t> further_places;
  FirstPlaces with_one_box;
  read([&](const Row& row) {
    const Pair pair = reader.read(row);
    const std::string subject = pair.is_one_box ? fmt::format("{}\n{}\n{}\n{}\n{}", identity_of(pair), pair.ref,
                                                              pair.edited, pair.mask, pair.target)
                                                : "";
    const std::size_t first = pair.is_one_box ? with_one_box.add(subject, pairs.size()) : pairs.size();
    if (first != pairs.size()) further_places.emplace(first, further_boxes.size());
    (first == pairs.size() ? pairs : further_boxes).push_back(pair);
  });
  if (further_boxes.empty()) return pairs;

  PairList joined;
  for (Pair pair : pairs) {
    for (auto [further, end] = further_places.equal_range(joined.size()); further != end; ++further)
      join_box(pair, further_boxes[further->second], name);
    joined.push_back(pair);
  }
  return joined;
}

void read_text_pairs(const DatasetSettings& settings, Dataset& dataset, Reporter& reporter) try {
  const fs::path& path = dataset.file;
  TextReader text(path);
  const bool is_a_pipe = !fs::is_regular_file(path) || path == "/dev/stdin";
  dataset.folder =
      settings.root.empty() ? resolve_path({}, is_a_pipe ? "" : path.parent_path().string()) : settings.root;
  if (read_suite(settings, text, dataset, reporter)) return;
  const auto named = settings.rows.columns.find("ref");
  const std::string column = named == settings.rows.columns.end() ? "ref" : lower_case(named->second);
  const RowSource rows = [&](const RowSink& sink) {
    is_json(settings, text) ? read_json_rows(text, sink)
                            : read_table_rows(text, {column, "key,ref,edited,coords"}, sink);
  };
  dataset.pairs = pairs_of_rows(settings, reporter,
                                [&](const RowSink& sink) { read_chosen_rows(rows, settings.rows, path, sink); });
} catch (const NotText& fault) {
  if (is_text_format(dataset.file)) throw;
  throw Error("{}. If a plugin reads it, give --plugin-dir", fault.what());
}

/// A cell has no name to take a key from. A partitioned table keeps some columns in its folders' names, as in
/// editor=flux.
void complete_row(Row& row, const fs::path& file) {
  if (!row.fields.is_object()) return;
  for (const fs::path& folder : file.parent_path()) {
    if (const std::vector<std::string> sides = split(folder.native(), '='); sides.size() == 2)
      row.fields.emplace(sides[0], sides[1]);
  }
  row.fields.emplace("key", row.line);
}

/// `files` are relative to `folder`. Their rows are numbered through.
void read_plugin_pairs(const DatasetSettings& settings, const RegisteredReader& plugin, const fs::path& folder,
                       const std::vector<std::string>& files, Dataset& dataset, Reporter& reporter) {
  dataset.folder = settings.root.empty() ? folder : settings.root;
  const RowSource rows = [&](const RowSink& sink) {
    for (std::size_t last = 0; const std::string& file : files) {
      read_plugin_rows(plugin, folder / file, settings.root.empty() ? file : (folder / file).string(),
                       settings.reader_options, [&, before = last](Row row) {
                         last = row.line += before;
                         complete_row(row, file);
                         sink(std::move(row));
                       });
    }
  };
  SuiteTable table(settings);
  dataset.pairs = pairs_of_rows(settings, reporter, [&](const RowSink& sink) {
    read_chosen_rows(rows, settings.rows, dataset.file, [&](Row row) {
      if (!table.takes(row)) sink(std::move(row));
    });
  });
  table.add_pairs(dataset, reporter);
}

/// False if no plugin reads it.
bool read_by_plugin(const DatasetSettings& settings, Dataset& dataset, Reporter& reporter) {
  const fs::path path = resolve_path({}, dataset.file.string());
  const bool is_text = settings.format != PairsFormat::automatic && settings.format <= PairsFormat::tsv;
  if (is_text && settings.reader.empty()) return false;
  if (is_present(path) && fs::is_directory(path) && !is_present(path / "ref")) {
    if (const auto [plugin, files] = settings.readers.find_in(path, settings.reader); plugin != nullptr) {
      read_plugin_pairs(settings, *plugin, path, of_split(files, settings.split, dataset.file), dataset, reporter);
      return true;
    }
  }
  if (!settings.split.empty())
    throw Error("{}: only a folder of tables has splits; remove dataset.split", dataset.file.string());
  const RegisteredReader* plugin = settings.readers.find(dataset.file, settings.reader);
  if (plugin != nullptr) read_plugin_pairs(settings, *plugin, path.parent_path(), {path.filename()}, dataset, reporter);
  return plugin != nullptr;
}

/// Also gives the editors that a folder has.
void read_pairs(const DatasetSettings& settings, Dataset& dataset, std::vector<Editor>& editors, Reporter& reporter) {
  const fs::path& path = dataset.file;
  if (read_by_plugin(settings, dataset, reporter)) return;
  if (!settings.reader_options.empty())
    throw Error("{}: no plugin reads this file; set dataset.reader, or remove dataset.reader_options", path.string());
  if (is_present(path) && fs::is_directory(path)) {
    if (!settings.root.empty()) reporter.warn(fmt::format("{}: dataset.root has no effect on a folder", path.string()));
    dataset.folder = resolve_path({}, path.string());
    dataset.pairs = pairs_in_folder(dataset.folder, reporter);
    if (editors.empty() && settings.needs_edits) editors = editors_in_folder(dataset.folder, reporter);
  } else {
    read_text_pairs(settings, dataset, reporter);
  }
}

/// A reader may crash on a cell, or start threads, and this process has yet to fork the worker.
cv::Size size_of(const Dataset& dataset, const fs::path& image) {
  const auto read = [&] {
    const cv::Size size = dataset.readers.header(image, dataset.decoding.rendering).size;
    return to_text({size.width, size.height});
  };
  const Json sides = Json::parse(is_cell(image) ? in_child_process(read, 60) : read());
  return {sides.at(0).get<int>(), sides.at(1).get<int>()};
}

}  // namespace

fs::path Dataset::locate(const std::string& written) const { return locate_in(folder, written); }

fs::path Dataset::locate_edited(const Pair& pair) const {
  return locate_in(pair.edited_folder ? fs::path(*pair.edited_folder) : folder, pair.edited);
}

void Dataset::keep(std::span<const std::size_t> places) {
  PairList kept;
  for (const std::size_t place : places) kept.push_back(pairs[place]);
  pairs = std::move(kept);
}

Dataset read_dataset(const DatasetSettings& settings, Reporter& reporter, std::vector<std::string>& repeats) {
  const fs::path local =
      is_hub_dataset(settings.path) ? fetch_hub_dataset(settings.path, settings.split, reporter) : settings.path;
  const fs::path path = suite_file_in(local, settings.format).value_or(local);
  Dataset dataset{
      .file = path, .convention = settings.convention(), .decoding = settings.decoding, .readers = settings.readers};
  std::vector<Editor> editors = settings.editors;
  read_pairs(settings, dataset, editors, reporter);
  if (!editors.empty()) dataset.pairs = assign_editors(dataset.pairs, editors, reporter);
  if (!settings.boxes.empty()) add_side_boxes(settings, dataset, reporter);

  bool has_sound_pair = false;
  FirstPlaces identities;
  for (const PairList unnumbered = std::exchange(dataset.pairs, {}); Pair pair : unnumbered) {
    pair.index = dataset.pairs_in_input++;
    dataset.pairs.push_back(pair);
    has_sound_pair |= pair.malformed.empty();
    const std::size_t first = identities.add(identity_of(pair), pair.index);
    if (first == pair.index) continue;
    repeats.push_back(fmt::format(
        "{}:{}: the pair '{}'{} is already on line {}; give each pair its own key or editor", path.string(), pair.line,
        pair.key, pair.editor ? fmt::format(" of the editor '{}'", *pair.editor) : "", unnumbered[first].line));
  }
  if (has_sound_pair) return dataset;
  throw Error("{}: it holds no usable pair{}", path.string(),
              dataset.pairs.empty()
                  ? R"(; write one such as {"ref": "a.png", "edited": "b.png", "coords": [[10, 20, 110, 220]]})"
                  : ". The first fault is: " + dataset.pairs[0].malformed);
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
    const Pair pair = dataset.pairs[i];
    try {
      if (!pair.boxes.empty()) survey.add(pair.boxes, size_of(dataset, dataset.locate(pair.ref)), pair.may_be_xywh);
    } catch (const Error&) {
      continue;  // The pair's own null will say what is wrong with its image.
    }
  }
  if (const auto refusal = survey.refusal()) throw Error("{}: {}", dataset.file.string(), *refusal);
  if (const auto advice = survey.advice()) reporter.warn(fmt::format("{}: {}", dataset.file.string(), *advice));
}

}  // namespace editgauge
