#include "cluster/merge.hpp"

#include <fmt/ranges.h>

#include <editgauge/error.hpp>
#include <map>

#include "cluster/merger.hpp"
#include "dataset/readers.hpp"
#include "results/line_reader.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

struct StoredShard {
  StoredRun run;
  ShardOfRun shard;
};

StoredShard read_shard(const fs::path& folder) {
  StoredRun run = read_summary(folder);
  const Json record = run.summary.value("shard", Json());
  if (record.is_null())
    throw Error("{}: it is a whole run, not a shard; name folders that `run --shard` has written", folder.string());
  try {
    ShardOfRun shard{Shard::parse(to_text(record.at("index")) + "/" + to_text(record.at("count"))),
                     record.at("pairs_in_run"), record.at("pairs_sha256")};
    return {std::move(run), std::move(shard)};
  } catch (const std::exception& fault) {
    throw_damaged_run((folder / "summary.json").string(), fault.what());
  }
}

/// A shard that has not finished is left out, and so counts as missing.
std::vector<fs::path> finished_shards(const std::vector<fs::path>& folders) {
  std::vector<fs::path> finished;
  for (const fs::path& folder : folders) {
    const std::vector<fs::path> inner = shard_folders_in(folder);
    for (const fs::path& shard : inner.empty() ? std::vector{folder} : inner) {
      const bool is_under_way = is_present(shard) && Shard::of_folder((shard / "").parent_path().filename().string()) &&
                                !is_present(shard / "summary.json");
      if (!is_under_way) finished.push_back(shard);
    }
  }
  if (finished.empty())
    throw Error("{}: no shard has finished; wait for them, or run them again", folders.at(0).string());
  return finished;
}

void require_one_run(const StoredShard& first, const StoredShard& other) {
  const std::string both = fmt::format("{} and {}", first.run.folder.string(), other.run.folder.string());
  if (first.shard.count != other.shard.count) {
    throw Error("{} are from runs of {} and of {} shards; name only the folders of one run", both, first.shard.count,
                other.shard.count);
  }
  if (first.shard.pairs_sha256 != other.shard.pairs_sha256) {
    throw Error("{} are shards of different pairs; give every shard the same --pairs, --edited, --boxes and --limit",
                both);
  }
  require_alike(first.run, other.run);
}

void require_all(const std::map<std::size_t, StoredShard>& shards) {
  constexpr std::size_t most_named = 20;
  const auto& [run, first] = shards.begin()->second;
  std::vector<std::string> missing;
  for (std::size_t index = 0; index < first.count && missing.size() < most_named; ++index) {
    if (!shards.contains(index)) missing.push_back(Shard{index, first.count}.folder_name());
  }
  if (missing.empty()) return;
  const std::size_t count = first.count - shards.size();
  throw Error("{} of the {} shards {} missing or unfinished: {}{}; wait, or run each again with --shard I/{}", count,
              first.count, count == 1 ? "is" : "are", fmt::join(missing, ", "), count > most_named ? " and more" : "",
              first.count);
}

fs::file_time_type end_of(const StoredShard& shard) { return fs::last_write_time(shard.run.folder / "summary.json"); }

/// A shard is left from an earlier night if its edits were replaced before another shard finished.
void require_one_night(const std::map<std::size_t, StoredShard>& shards) {
  auto last_end = fs::file_time_type::min();
  for (const auto& [index, shard] : shards) last_end = std::max(last_end, end_of(shard));
  for (const auto& [index, shard] : shards) {
    const fs::file_time_type end = end_of(shard);
    const std::size_t pairs = end < last_end ? shard.run.summary.value("pairs", std::size_t{0}) : 0;
    LineReader inputs(shard.run.folder / "inputs.jsonl", pairs);
    std::string replaced;
    for (std::size_t line = 0; line < pairs && replaced.empty(); ++line) {
      inputs.read([&](const std::string& text) {
        const Json edit = Json::parse(text).at("edited");
        if (!edit.contains("path") || !edit.at("path").is_string()) return;
        const std::string path = edit.at("path");
        std::error_code absent;
        const fs::file_time_type written = fs::last_write_time(file_holding(path), absent);
        if (absent || written <= end || written > last_end) return;
        // A merge loads no reader, so it cannot tell which cells changed.
        if (is_cell(path) || edit.value("sha256", Json()) != sha256(InputFile(path))) replaced = file_holding(path);
      });
    }
    if (!replaced.empty()) {
      throw Error(
          "{}: it scored an earlier {} than there was when another shard finished; run it again with --shard {}/{}",
          shard.run.folder.string(), replaced, index, shard.shard.count);
    }
  }
}

}  // namespace

Summary merge(const std::vector<fs::path>& folders, const fs::path& out, Reporter& reporter) {
  std::map<std::size_t, StoredShard> shards;
  for (const fs::path& folder : finished_shards(folders)) {
    if (std::error_code absent; fs::equivalent(folder, out, absent))
      throw Error("{}: the merged run would replace this shard; choose another --out", out.string());
    const StoredShard found = read_shard(folder);
    if (!shards.empty()) require_one_run(shards.begin()->second, found);
    if (const auto [earlier, is_new] = shards.try_emplace(found.shard.index, found); !is_new) {
      throw Error("shard {} is repeated: {} and {} both hold it; name it once", found.shard.index,
                  earlier->second.run.folder.string(), folder.string());
    }
  }
  require_all(shards);
  require_one_night(shards);

  Merger merger(out, {}, shards.at(0).shard.pairs_in_run);
  double seconds = 0;
  for (const auto& [index, shard] : shards) {
    merger.add(shard.run);
    reporter.progress(merger.progress("Merging"));
    seconds = std::max(seconds, shard.run.summary.value("/work/seconds"_json_pointer, 0.0));
  }
  return merger.publish(seconds);
}

}  // namespace editgauge
