#include "results/stored_run.hpp"

#include <algorithm>
#include <editgauge/error.hpp>

#include "results/summary.hpp"
#include "support/cores.hpp"
#include "support/files.hpp"
#include "support/names.hpp"
#include "support/stages.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_damaged(const std::string& place, std::string_view cause) {
  throw Error("{}: the run is damaged: {}; run `editgauge run` again, or restore the folder", place, cause);
}

/// Calls `consume(index, line)` for each line, of which there must be `count`.
template <class Consume>
void read_lines(const fs::path& file, std::size_t count, Consume consume) {
  std::size_t index = 0;
  std::string line;
  const auto finish_line = [&] {
    try {
      if (index < count) consume(index, line);
    } catch (const std::exception& fault) {
      throw_damaged(fmt::format("{}:{}", file.string(), index + 1), fault.what());
    }
    ++index;
    line.clear();
  };
  stream_file(file, [&](std::string_view piece) {
    for (std::size_t end = piece.find('\n'); end != std::string_view::npos; end = piece.find('\n')) {
      line += piece.substr(0, end);
      piece.remove_prefix(end + 1);
      if (!trim(line).empty()) finish_line();
    }
    line += piece;
  });
  if (!trim(line).empty()) finish_line();
  if (index != count)
    throw_damaged(file.string(),
                  fmt::format("it has {}, and by summary.json it should have {}", counted(index, "line"), count));
}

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

StoredPair from_result(const Json& result, std::span<const Column> columns) {
  StoredPair pair{.key = result.at("key").get<std::string>(),
                  .editor = text_at(result, "editor"),
                  .task = text_at(result.at("meta"), "task"),
                  .instruction = text_at(result.at("meta"), "instruction"),
                  .flags = result.at("flags").get<std::vector<std::string>>()};
  for (const Column& column : columns) {
    if (const Json& score = result.at("scores").at(column.name); !score.is_null()) {
      pair.scores.emplace_back(score.get<double>());
    } else {
      const Json& null = result.at("nulls").at(column.name);
      pair.scores.emplace_back(Null{named<NullKind>(text_at(null, "kind")), text_at(null, "reason")});
    }
  }
  return pair;
}

void add_input(const Json& input, StoredPair& pair) {
  require_same_pair(input, pair);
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

/// Fills in the summary and the columns, and gives the number of pairs.
std::size_t read_summary(const fs::path& file, StoredRun& run) {
  if (!is_present(file)) {
    throw Error("{}: {}; name a folder that `editgauge run --out` has finished", run.folder.string(),
                is_present(run.folder) ? "it holds no summary.json" : "there is no such folder");
  }
  const std::string text = read_file(file);
  try {
    run.summary = Json::parse(text);
    if (run.summary.at("format_version").get<int>() <= run_format_version) {
      run.columns = columns_of(run.summary);
      return run.summary.at("pairs").get<std::size_t>();
    }
  } catch (const std::exception& fault) {
    throw_damaged(file.string(), fault.what());
  }
  throw Error("{}: its format_version is {}, and this editgauge reads up to {}; use a newer one", file.string(),
              to_text(run.summary.at("format_version")), run_format_version);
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

std::map<std::size_t, std::vector<Json>> StoredRun::evidence(const std::set<std::size_t>& indices) const {
  std::map<std::size_t, std::vector<Json>> found;
  if (indices.empty()) return found;
  read_lines(folder / "evidence.jsonl", pairs.size() * columns.size(), [&](std::size_t index, const std::string& line) {
    const std::size_t pair = index / columns.size();
    if (indices.contains(pair)) require_same_pair(found[pair].emplace_back(Json::parse(line)), pairs[pair]);
  });
  return found;
}

StoredRun read_run(const fs::path& folder) {
  StoredRun run{.folder = folder};
  const fs::path summary = folder / "summary.json";
  const std::string stamp = change_stamp(summary);
  const std::size_t count = read_summary(summary, run);
  read_lines(folder / "results.jsonl", count, [&](std::size_t /*index*/, const std::string& line) {
    run.pairs.push_back(from_result(Json::parse(line), run.columns));
  });
  read_lines(folder / "inputs.jsonl", count,
             [&](std::size_t index, const std::string& line) { add_input(Json::parse(line), run.pairs[index]); });
  if (change_stamp(summary) != stamp)
    throw Error("{}: another run replaced it while it was being read; run the command again", folder.string());
  return run;
}

std::vector<StoredRun> read_runs(const std::vector<fs::path>& folders) {
  std::vector<StoredRun> runs(folders.size());
  in_parallel(folders.size(), available_cores(), [&](std::size_t index) { runs[index] = read_run(folders[index]); });
  return runs;
}

}  // namespace editgauge
