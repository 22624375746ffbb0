#include "ranking/roster.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <ranges>

#include "compare/ruler.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

bool is_measured_alike(const StoredRun& earlier, const StoredRun& last) {
  const auto has_alike = [&](const Column& column) {
    return earlier.column(column.name) && entry_changes(earlier, last, column.name).empty();
  };
  return std::ranges::all_of(last.columns, has_alike) && input_changes(earlier, last, join(earlier, last)).empty();
}

}  // namespace

Roster::Roster(std::span<const StoredRun> runs) : columns(runs.back().columns) {
  std::set<std::string_view> taken;
  for (const StoredRun& run : runs | std::views::reverse) {
    std::set<std::string_view> editors = run.editors();
    if (&run != &runs.back()) {
      std::erase_if(editors, [&](std::string_view editor) { return editor.empty() || taken.contains(editor); });
      if (editors.empty()) continue;
      if (!is_measured_alike(run, runs.back())) {
        left_out.push_back(&run);
        continue;
      }
    }
    for (std::size_t index = 0; index < run.pairs.size(); ++index) {
      if (editors.contains(run.pairs[index].editor)) listings.push_back({&run, index});
    }
    taken.merge(editors);
  }
}

const Column& Roster::column(const std::string& entry) const {
  std::vector<std::string> names;
  for (const Column& known : columns) {
    if (names.emplace_back(known.name) == entry) return known;
  }
  throw Error("the run has no entry '{}'. {}", entry, suggest(entry, names));
}

void Roster::stream(const std::function<void(const Listing&, const PairLines&)>& consume) const {
  std::map<const StoredRun*, std::set<std::size_t>> wanted;
  for (const auto& [run, index] : listings) wanted[run].insert(index);
  for (const auto& [run, indices] : wanted) {
    std::size_t next = 0;
    run->stream([&](std::size_t /*index*/, const PairLines& lines) {
      if (const std::size_t place = next++; indices.contains(place)) consume({run, place}, lines);
    });
  }
}

std::vector<std::vector<Listing>> by_key(const Roster& roster) {
  std::map<std::string_view, std::size_t> places;
  std::vector<std::vector<Listing>> groups;
  for (const Listing& listing : roster.listings) {
    const auto [place, is_new] = places.try_emplace(listing.pair().key, groups.size());
    (is_new ? groups.emplace_back() : groups[place->second]).push_back(listing);
  }
  return groups;
}

Roster roster_of_editors(std::span<StoredRun> runs) {
  for (StoredRun& run : runs) {
    const std::string name = (std::filesystem::absolute(run.folder) / "").lexically_normal().parent_path().filename();
    for (StoredPair& pair : run.pairs) pair.editor = pair.editor.empty() ? name : pair.editor;
  }
  Roster roster(runs);
  for (const StoredRun& run : runs) {
    if (std::ranges::count(roster.listings, &run, &Listing::run) > 0) continue;
    throw Error("{}: {}", run.folder.string(),
                std::ranges::count(roster.left_out, &run) > 0
                    ? "it was measured differently from the last run; `editgauge compare` says how"
                    : "a later run has all its editors; leave it out, or score it with --edited NAME=WHERE");
  }
  return roster;
}

}  // namespace editgauge
