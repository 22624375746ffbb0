#include "dataset/shards.hpp"

#include <list>
#include <set>

#include "cluster/rank.hpp"
#include "dataset/packing.hpp"
#include "helpers.hpp"
#include "property.hpp"
#include "results/line_reader.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

Dataset with_references(const std::vector<int>& references) {
  Dataset dataset;
  for (const int reference : references) dataset.pairs.push_back({.ref = std::to_string(reference)});
  return dataset;
}

TEST_CASE("shards hold every pair once and a reference's edits together, and differ by no more than one reference") {
  check_property([] {
    std::vector<int> references(any_of<std::size_t>(1, 33));
    for (int& reference : references) reference = any_of(0, 12);
    const auto dealt = deal(with_references(references), any_of<std::size_t>(1, 9));

    std::multiset<std::size_t> places;
    std::map<int, std::set<const void*>> homes;
    std::map<int, std::size_t> edits;
    std::set<std::size_t> sizes;
    for (const auto& shard : dealt) {
      RC_ASSERT(std::ranges::is_sorted(shard));
      sizes.insert(shard.size());
      for (const std::size_t place : shard) {
        places.insert(place);
        homes[references.at(place)].insert(&shard);
        ++edits[references[place]];
      }
    }
    RC_ASSERT(places.size() == references.size());
    RC_ASSERT(std::ranges::adjacent_find(places) == places.end());
    RC_ASSERT(std::ranges::all_of(homes, [](const auto& home) { return home.second.size() == 1; }));
    RC_ASSERT(std::ranges::any_of(edits, [&](auto most) { return *sizes.rbegin() - *sizes.begin() <= most.second; }));
  });
}

TEST_CASE("a reference with more edits than a shard's share is parted") {
  for (const auto& shard : deal(with_references(std::vector(1000, 7)), 4)) CHECK(shard.size() == 250);
}

TEST_CASE("a shard is I/N from 0") {
  CHECK(Shard::parse("3/4").folder_name() == "shard-3-of-4");
  CHECK(Shard::of_folder("shard-3-of-4").value().index == 3);
  for (const char* text : {"4/4", "0/0", "-1/4", "1", "1/2/3", "a/b", "0/99999999999"})
    CHECK(error_of([&] { Shard::parse(text); }) == Has(text, "0 to N - 1"));
}

/// "I/N on GPU", from variables such as "A=1 B=2".
std::string rank_with(const std::string& assignments) {
  std::list<Variable> variables;
  // The tests themselves may run in a job.
  for (const char* name : {"RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID", "SLURM_ARRAY_TASK_ID"})
    variables.emplace_front(name, "");
  for (const std::string& assignment : split(assignments, ' '))
    variables.emplace_front(split(assignment, '=').front(), split(assignment, '=').back());
  try {
    const Rank rank = rank_from_environment();
    return fmt::format("{}/{} on {}", rank.shard.index, rank.shard.count, rank.local_rank);
  } catch (const Error& fault) {
    return fault.what();
  }
}

TEST_CASE("--shard auto takes the innermost launcher's rank, within its task of an array") {
  const std::string slurm = "SLURM_PROCID=5 SLURM_NTASKS=8 SLURM_LOCALID=1";
  const std::string mpi = "OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=3 OMPI_COMM_WORLD_LOCAL_RANK=2";
  const std::string array =
      "SLURM_ARRAY_TASK_ID=5 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_STEP=2 SLURM_ARRAY_TASK_COUNT=4";
  CHECK(rank_with(slurm) == "5/8 on 1");
  CHECK(rank_with(slurm + " SLURM_STEP_NUM_TASKS=6") == "5/6 on 1");
  CHECK(rank_with(slurm + " " + mpi) == "2/3 on 2");
  CHECK(rank_with(slurm + " " + mpi + " RANK=9 WORLD_SIZE=16 LOCAL_RANK=3") == "9/16 on 3");
  CHECK(rank_with(array + " SLURM_ARRAY_TASK_MAX=7") == "2/4 on 0");
  CHECK(rank_with(array + " " + slurm) == "21/32 on 1");

  CHECK(rank_with(array + " SLURM_ARRAY_TASK_MAX=11") == Has("gaps"));
  CHECK(rank_with("RANK=2 WORLD_SIZE=2") == Has("WORLD_SIZE", "number 2 of 2"));
  CHECK(rank_with("RANK=first WORLD_SIZE=2") == Has("RANK is 'first'"));
  CHECK(rank_with("OTHER=1") == Has("Slurm", "--shard I/N"));
}

TEST_CASE("packed pairs come back whole, with bytes that are not UTF-8") {
  const SuiteFacts suite{.framing = Framing::last_panel, .mask = EncodedMask{{4, 3}, 2, "abc"}};
  const Pair pair{.index = 7,
                  .key = "caf\xe9",
                  .editor = "e",
                  .boxes = {{0.1, 2, 3, 4}},
                  .roles = {Role::keep},
                  .edited_folder = "/out",
                  .suite = suite};
  Dataset dataset{.folder = "/data", .convention = {BoxFormat::xywh, BoxUnits::unit}};
  for (const Pair& each : {Pair(), pair}) dataset.pairs.push_back(each);
  const Dataset back = unpack(pack(dataset, std::array<std::size_t, 1>{1}));
  REQUIRE(back.pairs.size() == 1);
  const Pair& found = back.pairs[0];
  CHECK(std::tie(found.index, found.key, found.editor, found.boxes, found.roles) ==
        std::tie(pair.index, pair.key, pair.editor, pair.boxes, pair.roles));
  CHECK(*found.edited_folder == "/out");
  CHECK(found.framing() == Framing::last_panel);
  CHECK(found.suite->mask.value().size == cv::Size(4, 3));
  CHECK(back.folder == "/data");
  CHECK(back.convention.units == BoxUnits::unit);
}

TEST_CASE("a list of pairs that outgrows its memory gives each one back") {
  const auto meta_of = [](std::size_t place) {
    return std::string(100'000 + place, static_cast<char>('a' + place % 26));
  };
  PairList pairs;
  while (pairs.size() < 100) pairs.push_back({.meta = meta_of(pairs.size())});
  for (std::size_t place = 0; place < 100; ++place) CHECK((pairs[place].meta == meta_of(place)));
}

TEST_CASE("lines are read whole across the pieces of a file") {
  const Folder folder;
  const std::vector<std::string> lines{std::string((1 << 20) - 1, 'a'), std::string(3 << 20, 'b'), "c", "d"};
  LineReader reader(folder.write("lines", lines[0] + "\n" + lines[1] + "\n\n \nc\nd"), 4);
  for (const std::string& expected : lines) reader.read([&](const std::string& line) { CHECK((line == expected)); });
  CHECK(error_of([&] { reader.finish(); }) == "no error");
}

}  // namespace
}  // namespace editgauge::test
