#include "dataset/shards.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <editgauge/error.hpp>
#include <queue>
#include <unordered_map>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr std::size_t most_shards = 1'000'000;

/// Past so many edits, encoding their reference once more costs less than an uneven shard.
constexpr std::size_t edits_never_parted = 32;

std::optional<Shard> shard_of(std::string_view index_text, std::string_view count_text) {
  const auto index = parse_number<std::size_t>(index_text);
  const auto count = parse_number<std::size_t>(count_text);
  if (!index || !count || *index >= *count || *count > most_shards) return std::nullopt;
  return Shard{*index, *count};
}

std::vector<std::vector<std::size_t>> group_by_reference(const Dataset& dataset, std::size_t largest) {
  std::vector<std::vector<std::size_t>> groups;
  std::unordered_map<std::string_view, std::size_t> open;
  for (std::size_t place = 0; place < dataset.pairs.size(); ++place) {
    const auto group = open.try_emplace(dataset.pairs[place].ref, groups.size()).first;
    if (group->second == groups.size()) groups.emplace_back();
    groups[group->second].push_back(place);
    if (groups[group->second].size() == largest) open.erase(group);
  }
  return groups;
}

/// By paths as they are written, since machines may mount the data at different places.
std::string digest_of(const Dataset& dataset) {
  std::string text = name_of(dataset.convention.format) + name_of(dataset.convention.units);
  for (const Pair& pair : dataset.pairs) {
    fmt::format_to(std::back_inserter(text), "{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}{}", pair.key, pair.editor.value_or(""),
                   pair.ref, pair.edited, pair.mask, pair.target, pair.meta, pair.boxes, pair.edited_boxes);
    for (const Role role : pair.roles) text += name_of(role);
    if (text.size() > std::size_t{1} << 20) text = sha256(text);
  }
  return sha256(text);
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  const std::vector<std::string> numbers = split(text, '/');
  if (const auto shard = numbers.size() == 2 ? shard_of(numbers[0], numbers[1]) : std::nullopt) return *shard;
  throw Error("--shard {}: write auto, or I/N with I from 0 to N - 1, such as 0/4. N is at most {}", text, most_shards);
}

std::optional<Shard> Shard::of_folder(std::string_view name) {
  const std::vector<std::string> words = split(name, '-');
  return words.size() == 4 && words[0] == "shard" && words[2] == "of" ? shard_of(words[1], words[3]) : std::nullopt;
}

std::string Shard::folder_name() const { return fmt::format("shard-{}-of-{}", index, count); }

std::vector<std::vector<std::size_t>> deal(const Dataset& dataset, std::size_t shards) {
  const std::size_t share = (dataset.pairs.size() + shards - 1) / shards;
  auto groups = group_by_reference(dataset, std::max(share, edits_never_parted));
  std::ranges::stable_sort(groups, std::greater(), &std::vector<std::size_t>::size);

  // The largest group that is left goes to the shard that has least.
  using Load = std::pair<std::size_t, std::size_t>;  // pairs, shard
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  for (std::size_t shard = 0; shard < shards; ++shard) lightest.emplace(0, shard);
  std::vector<std::vector<std::size_t>> dealt(shards);
  for (const std::vector<std::size_t>& group : groups) {
    const std::size_t shard = lightest.top().second;
    lightest.pop();
    dealt[shard].insert(dealt[shard].end(), group.begin(), group.end());
    lightest.emplace(dealt[shard].size(), shard);
  }
  for (std::vector<std::size_t>& places : dealt) std::ranges::sort(places);
  return dealt;
}

ShardOfRun keep_shard(Dataset& dataset, Shard shard) {
  ShardOfRun whole{shard, dataset.pairs.size(), digest_of(dataset)};
  const auto dealt = deal(dataset, shard.count);
  std::vector<Pair> kept;
  for (const std::size_t place : dealt[shard.index]) kept.push_back(std::move(dataset.pairs[place]));
  dataset.pairs = std::move(kept);
  return whole;
}

}  // namespace editgauge
