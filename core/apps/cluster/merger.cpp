#include "cluster/merger.hpp"

#include <fmt/ranges.h>

#include <editgauge/error.hpp>

#include "compare/ruler.hpp"
#include "results/line_reader.hpp"

namespace editgauge {
namespace {

std::string entries_of(const StoredRun& run) {
  std::vector<std::string> entries;
  for (const Column& column : run.columns)
    entries.push_back(fmt::format("{} ({})", column.name, name_of(column.direction)));
  return fmt::format("{}", fmt::join(entries, ", "));
}

std::string differences(const StoredRun& first, const StoredRun& other) {
  if (entries_of(first) != entries_of(other))
    return fmt::format("  entries: they were {} and are {}\n", entries_of(first), entries_of(other));
  if (first.decoding().has_value() != other.decoding().has_value())
    return "  decoding: one shard is from editgauge 0.1.0, and the other from a later release\n";
  std::string text;
  for (const Column& column : first.columns) {
    for (const auto& [field, description] : entry_changes(first, other, column.name))
      text += fmt::format("  {}: {}\n", field, description);
    const std::string before = devices_of(first, column.name);
    if (const std::string after = devices_of(other, column.name); before != after)
      text += fmt::format("  device: for {} it was {} and is {}\n", column.name, before, after);
  }
  return text;
}

}  // namespace

void require_alike(const StoredRun& first, const StoredRun& other) {
  if (const std::string found = differences(first, other); !found.empty()) {
    throw Error("{} has another fingerprint than {}:\n{}Score all parts of a run with one config and the same weights",
                other.folder.string(), first.folder.string(), found);
  }
}

Merger::Merger(const std::filesystem::path& folder, const std::filesystem::path& input, std::size_t pairs)
    : pairs_(pairs), folder_(folder, input, pairs) {}

void Merger::add(const StoredRun& part) {
  if (!first_) first_ = part;
  require_alike(*first_, part);
  part.stream([&](std::size_t index, const PairLines& lines) {
    if (index >= pairs_ || folder_.has(index)) {
      throw_damaged_run((part.folder / "inputs.jsonl").string(),
                        fmt::format("the index {} is {}", index, index >= pairs_ ? "past the last pair" : "repeated"));
    }
    folder_.add(index, lines);
  });
  const Json work = part.summary.value("work", Json::object());
  for (const auto& [name, sum] : {std::pair("images_encoded", &work_.images_encoded),
                                  {"images_embedded", &work_.images_embedded},
                                  {"pairs_computed", &work_.pairs_computed},
                                  {"pairs_cached", &work_.pairs_cached},
                                  {"calls", &work_.chat.calls},
                                  {"prompt_tokens", &work_.chat.prompt_tokens},
                                  {"completion_tokens", &work_.chat.completion_tokens}}) {
    *sum += work.value(name, std::size_t{0});
  }
}

Progress Merger::progress(std::string_view task) const {
  return {.task = task, .done = folder_.finished(), .total = pairs_};
}

Summary Merger::publish(double seconds) const {
  if (!first_ || folder_.finished() != pairs_)
    throw Error("the parts hold {} of the run's {} pairs; score them all again", folder_.finished(), pairs_);
  Summary summary = folder_.summarise(first_->columns);
  summary.pairs_in_input = first_->summary.value("pairs_in_input", pairs_);
  summary.work = work_;
  summary.work.seconds = seconds;
  summary.fingerprint = first_->summary.at("fingerprint");
  folder_.publish(summary);
  return summary;
}

}  // namespace editgauge
