#include "results/stored_run.hpp"

#include <algorithm>
#include <editgauge/error.hpp>

#include "api/names.hpp"
#include "results/line_reader.hpp"
#include "results/summary.hpp"
#include "support/cores.hpp"
#include "support/files.hpp"
#include "support/stages.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

std::string text_at(const Json& record, std::string_view name) {
  const auto found = record.find(name);
  return found == record.end() || found->is_null() ? "" : plain_text(*found);
}

FileRecord file_from(const Json& record) {
  return {text_at(record, "path"), text_at(record, "sha256"),
          record.contains("runs") ? std::optional(mask_from(record.at("runs"))) : std::nullopt};
}

void require_same_pair(const Json& record, const StoredPair& pair) {
  // A pair that had no editor may have been given a name since it was read.
  const std::string editor = text_at(record, "editor");
  if (text_at(record, "key") != pair.key || (!editor.empty() && editor != pair.editor))
    throw Error("the line is not about '{}', as that of results.jsonl is", pair.key);
}

StoredPair from_result(const Json& result, std::span<const Column> columns,
                       std::span<const std::string> text_fields = {}) {
  StoredPair pair{.key = result.at("key").get<std::string>(),
                  .editor = text_at(result, "editor"),
                  .flags = result.at("flags").get<std::vector<std::string>>()};
  if (!text_fields.empty()) pair.text = text_of_row(result.at("meta")).only(text_fields);
  for (const Column& column : columns) {
    if (const Json& score = result.at("scores").at(column.name); !score.is_null()) {
      pair.scores.emplace_back(score.get<double>());
    } else {
      pair.scores.emplace_back(null_from(result.at("nulls").at(column.name)));
    }
  }
  return pair;
}

void add_input(const Json& input, StoredPair& pair) {
  require_same_pair(input, pair);
  pair.index = input.at("index");
  const Json& ref = input.at("ref");
  pair.ref = file_from(ref);
  pair.edited = file_from(input.at("edited"));
  pair.mask = file_from(input.at("mask"));
  pair.target = file_from(input.at("target"));
  if (!ref.at("width").is_null()) pair.size = {ref.at("width").get<int>(), ref.at("height").get<int>()};
  pair.was_decoded = !input.at("edited").at("width").is_null();
  if (pair.was_decoded)
    pair.edited_size = {input.at("edited").at("width").get<int>(), input.at("edited").at("height").get<int>()};
  pair.framing = named<Framing>(input.value("framing", "reference"));
  pair.boxes = boxes_from(input.at("coords"));
  pair.edited_boxes = boxes_from(input.at("edited_coords"));
  for (const Json& role : input.at("roles")) pair.roles.push_back(named<Role>(plain_text(role)));
  pair.prepared = input.value("prepared", Json());
  pair.labels = input.value("labels", pair.labels);
  if (input.at("mask").contains("region")) pair.mask_region = named<MaskRegion>(text_at(input.at("mask"), "region"));
}

std::vector<Column> columns_of(const Json& summary) {
  std::vector<Column> columns;
  for (const auto& [name, metric] : summary.at("metrics").items()) {
    Column& column = columns.emplace_back(name, named<Direction>(text_at(metric, "direction")));
    // JSON has null for infinity.
    if (const Json& lowest = metric.at("range").at(0); !lowest.is_null()) column.range.lowest = lowest;
    if (const Json& highest = metric.at("range").at(1); !highest.is_null()) column.range.highest = highest;
    if (!summary.at("fingerprint").at(name).at("models").is_array()) throw Error("{} has no list of models", name);
  }
  return columns;
}

std::string why_no_run(const fs::path& folder) {
  if (!is_present(folder)) return "there is no such folder";
  return shard_folders_in(folder).empty() ? "it holds no summary.json"
                                          : "it holds shards that `editgauge merge` has not joined";
}

std::size_t pairs_of(const StoredRun& run) { return run.summary.at("pairs").get<std::size_t>(); }

void require_unchanged(const StoredRun& run) {
  if (change_stamp(run.folder / "summary.json") != run.stamp)
    throw Error("{}: another run replaced it while it was being read; run the command again", run.folder.string());
}

}  // namespace

bool StoredPair::has_flag(std::string_view flag) const { return std::ranges::find(flags, flag) != flags.end(); }

std::optional<std::size_t> StoredRun::column(std::string_view entry) const {
  const auto found = std::ranges::find(columns, entry, &Column::name);
  if (found == columns.end()) return std::nullopt;
  return static_cast<std::size_t>(found - columns.begin());
}

std::set<std::string_view> StoredRun::editors() const {
  std::set<std::string_view> names;
  for (const StoredPair& pair : pairs) names.insert(pair.editor);
  return names;
}

std::optional<Decoding> StoredRun::decoding() const {
  const Json& entry = summary.at("fingerprint").front();
  if (!entry.contains("decoding")) return std::nullopt;
  Decoding found{named<Rendering>(text_at(entry, "decoding"))};
  if (!entry.at("background").is_null()) found.background = entry.at("background");
  return found;
}

std::vector<std::string> StoredRun::text_fields() const {
  std::set<std::string> names{"instruction", "task"};
  for (const Json& entry : summary.at("fingerprint")) names.merge(entry.value("reads", std::set<std::string>()));
  return {names.begin(), names.end()};
}

std::map<std::size_t, std::vector<Score>> StoredRun::evidence(const std::set<std::size_t>& indices) const {
  std::map<std::size_t, std::vector<Score>> found;
  if (indices.empty()) return found;
  LineReader lines(folder / "evidence.jsonl", pairs.size() * columns.size());
  for (std::size_t index = 0; index < pairs.size() * columns.size(); ++index) {
    lines.read([&, pair = index / columns.size()](const std::string& line) {
      if (!indices.contains(pair)) return;
      const Json record = Json::parse(line);
      require_same_pair(record, pairs[pair]);
      found[pair].push_back(score_from(record));
    });
  }
  lines.finish();
  return found;
}

void StoredRun::stream(const std::function<void(std::size_t, const PairLines&)>& consume) const {
  const std::size_t count = pairs_of(*this);
  LineReader results(folder / "results.jsonl", count);
  LineReader inputs(folder / "inputs.jsonl", count);
  LineReader evidence(folder / "evidence.jsonl", count * columns.size());
  for (std::size_t done = 0; done < count; ++done) {
    StoredPair pair;
    PairLines text;
    results.read([&](const std::string& line) {
      pair = from_result(Json::parse(line), columns);
      text.result = line + '\n';
    });
    inputs.read([&](const std::string& line) {
      add_input(Json::parse(line), pair);
      text.input = line + '\n';
    });
    for (std::size_t column = 0; column < columns.size(); ++column) {
      evidence.read([&](const std::string& line) {
        require_same_pair(Json::parse(line), pair);
        text.evidence += line + '\n';
      });
    }
    consume(pair.index, text);
  }
  for (LineReader* lines : {&results, &inputs, &evidence}) lines->finish();
  require_unchanged(*this);
}

std::vector<fs::path> shard_folders_in(const fs::path& folder) {
  std::vector<fs::path> shards;
  std::error_code absent;
  for (const fs::path& inner : fs::directory_iterator(folder, absent)) {
    if (Shard::of_folder(inner.filename().string())) shards.push_back(inner);
  }
  std::ranges::sort(shards);
  return shards;
}

StoredRun read_summary(const fs::path& folder) {
  const fs::path file = folder / "summary.json";
  if (!is_present(file))
    throw Error("{}: {}; name a folder that `editgauge run --out` has finished", folder.string(), why_no_run(folder));
  StoredRun run{.folder = folder, .stamp = change_stamp(file)};
  const std::string text = read_file(file);
  try {
    run.summary = Json::parse(text);
    if (!run.summary.contains("kind") && run.summary.at("format_version").get<int>() <= run_format_version) {
      run.columns = columns_of(run.summary);
      pairs_of(run);
      return run;
    }
  } catch (const std::exception& fault) {
    throw_damaged_run(file.string(), fault.what());
  }
  if (run.summary.contains("kind")) {
    throw Error("{}: it is from `editgauge {}`; name a folder that `editgauge run --out` has finished", folder.string(),
                plain_text(run.summary.at("kind")));
  }
  throw Error("{}: its format_version is {}, and this editgauge reads up to {}; use a newer one", file.string(),
              to_text(run.summary.at("format_version")), run_format_version);
}

StoredRun read_run(const fs::path& folder) {
  StoredRun run = read_summary(folder);
  const std::size_t count = pairs_of(run);
  LineReader results(folder / "results.jsonl", count);
  const std::vector<std::string> text_fields = run.text_fields();
  while (run.pairs.size() < count)
    results.read([&](const std::string& line) {
      run.pairs.push_back(from_result(Json::parse(line), run.columns, text_fields));
    });
  results.finish();
  LineReader inputs(folder / "inputs.jsonl", count);
  for (StoredPair& pair : run.pairs) inputs.read([&](const std::string& line) { add_input(Json::parse(line), pair); });
  inputs.finish();
  require_unchanged(run);
  return run;
}

std::vector<StoredRun> read_runs(const std::vector<fs::path>& folders) {
  std::vector<StoredRun> runs(folders.size());
  in_parallel(folders.size(), available_cores(), [&](std::size_t index) { runs[index] = read_run(folders[index]); });
  return runs;
}

}  // namespace editgauge
