#include "dataset/shards.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <editgauge/error.hpp>
#include <numeric>
#include <queue>

#include "support/first_places.hpp"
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

/// Groups are numbered in the order of their first pairs.
struct Groups {
  std::vector<std::uint32_t> of_pair;
  std::vector<std::uint32_t> sizes;
};

Groups group_by_reference(const Dataset& dataset, std::size_t largest) {
  Groups groups;
  FirstPlaces references;
  std::vector<std::uint32_t> latest_group;  // Of each reference.
  for (const Pair& pair : dataset.pairs) {
    const std::size_t reference = references.add(pair.ref, latest_group.size());
    if (reference == latest_group.size() || groups.sizes[latest_group[reference]] == largest) {
      latest_group.resize(std::max(latest_group.size(), reference + 1));
      latest_group[reference] = static_cast<std::uint32_t>(groups.sizes.size());
      groups.sizes.push_back(0);
    }
    groups.of_pair.push_back(latest_group[reference]);
    ++groups.sizes[latest_group[reference]];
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
  const Groups groups = group_by_reference(dataset, std::max(share, edits_never_parted));
  std::vector<std::uint32_t> by_size(groups.sizes.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::stable_sort(by_size, std::greater(), [&](std::uint32_t group) { return groups.sizes[group]; });

  // The largest group that is left goes to the shard that has least.
  using Load = std::pair<std::size_t, std::size_t>;  // pairs, shard
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  for (std::size_t shard = 0; shard < shards; ++shard) lightest.emplace(0, shard);
  std::vector<std::size_t> shard_of_group(by_size.size());
  for (const std::uint32_t group : by_size) {
    const auto [pairs, shard] = lightest.top();
    lightest.pop();
    shard_of_group[group] = shard;
    lightest.emplace(pairs + groups.sizes[group], shard);
  }
  std::vector<std::vector<std::size_t>> dealt(shards);
  for (std::size_t place = 0; const std::uint32_t group : groups.of_pair)
    dealt[shard_of_group[group]].push_back(place++);
  return dealt;
}

ShardOfRun keep_shard(Dataset& dataset, Shard shard) {
  ShardOfRun whole{shard, dataset.pairs.size(), digest_of(dataset)};
  dataset.keep(deal(dataset, shard.count)[shard.index]);
  return whole;
}

}  // namespace editgauge
