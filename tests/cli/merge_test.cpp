#include "shell.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

struct ShardShell : Shell {
  /// 21 pairs of seven references, in no order, with both kinds of null.
  ShardShell() {
    std::string rows;
    for (int i = 0; i < 21; ++i) {
      const std::string ref = fmt::format("ref{}.png", i * i % 13);
      folder.write(ref, picture({40, 30}, {{0, 0, 5 + i * i % 13, 10}}));
      Json row{{"key", i}, {"ref", ref}, {"edited", i == 4 ? "gone.png" : "half.png"}, {"task", i % 2}};
      if (i != 0) row["coords"] = {0, 0, 8 + i, 20};
      rows += to_text(row) + '\n';
    }
    folder.write("pairs.jsonl", rows);
  }

  void run(const std::string& arguments) const {
    const Outcome outcome = editgauge("run configs/pixel.yaml --no-cache " + arguments);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
  }

  void run_shards(int count, const std::string& out = "parts") const {
    for (int i = 0; i < count; ++i) run(fmt::format("--out {} --shard {}/{}", out, i, count));
  }

  [[nodiscard]] Json figures(const std::string& run) const {
    Json summary = read_json(folder / run / "summary.json");
    summary["work"].erase("seconds");
    return summary;
  }
};

TEST_CASE_FIXTURE(ShardShell, "merged shards are the plain run, also when some are empty") {
  run("--out plain");
  for (const int count : {1, 2, 4, 9}) {
    const std::string out = fmt::format("of{}", count);
    run_shards(count, out);
    CHECK(refusal("compare plain " + out) == Has("editgauge merge"));
    const Outcome outcome = editgauge(fmt::format("merge {0}{1} --out {0}", out, count == 2 ? "/shard-*" : ""));
    CHECK_MESSAGE(outcome.status == 0, outcome.errors);
    for (const char* file : {"results.jsonl", "inputs.jsonl", "evidence.jsonl", "results.csv"})
      CHECK(read_file(folder / out / file) == read_file(folder / "plain" / file));
    CHECK(figures(out) == figures("plain"));
  }
  CHECK(figures("of9/shard-8-of-9")["pairs"] == 0);
  CHECK(editgauge("merge of4 --out again --min-coverage 0.95").status == 3);
}

TEST_CASE_FIXTURE(ShardShell, "shards divide the pairs that --limit leaves") {
  run("--out plain --limit 5");
  run_shards(2, "parts --limit 5");
  CHECK(editgauge("merge parts --out whole").status == 0);
  CHECK(figures("whole") == figures("plain"));
}

TEST_CASE_FIXTURE(ShardShell, "merge refuses what is not one whole run, and leaves the output as it was") {
  run("--out whole");
  const Json before = read_json(folder / "whole/summary.json");
  run_shards(3);
  const auto refused = [&](const std::string& folders) { return refusal("merge " + folders + " --out whole"); };
  const std::string two = "parts/shard-0-of-3 parts/shard-2-of-3 ";
  CHECK(refused(two) == Has("missing", "shard-1-of-3"));
  CHECK(refused("parts parts/shard-1-of-3/") == Has("shard 1 is repeated"));
  CHECK(refusal("merge whole --out other") == Has("not a shard"));
  CHECK(refused("nowhere") == Has("nowhere", "no such folder"));
  CHECK(refusal("merge parts --out parts/shard-0-of-3") == Has("would replace"));

  const auto with_other = [&](const std::string& arguments) {
    fs::remove_all(folder / "other");
    run("--out other " + arguments);
    return refused(two + "other");
  };
  CHECK(with_other("--shard 1/2") == Has("3 and of 2 shards"));
  CHECK(with_other("--shard 1/3 --edited new=half.png#{key} --limit 20") == Has("different pairs"));
  CHECK(with_other("--shard 1/3 --set metric_configs.l1.scope=all") == Has("fingerprint", "scope", "edit_area"));
  CHECK(with_other("--shard 1/3 --set metric_configs.mse.pipe_name=pixel-pipe") == Has("fingerprint", "mse"));

  const std::string evidence = read_file(folder / "parts/shard-1-of-3/evidence.jsonl");
  folder.write("parts/shard-1-of-3/evidence.jsonl", evidence.substr(0, evidence.size() - 9));
  CHECK(refused("parts") == Has("shard-1-of-3/evidence.jsonl", "damaged"));
  fs::remove(folder / "parts/shard-1-of-3/summary.json");
  CHECK(refused("parts") == Has("unfinished", "shard-1-of-3"));
  CHECK(read_json(folder / "whole/summary.json") == before);
}

TEST_CASE_FIXTURE(ShardShell, "merge refuses a shard that is left from an earlier night") {
  run_shards(2);
  const auto age = [&](const char* file, int hours) {
    fs::last_write_time(folder / file, fs::file_time_type::clock::now() - std::chrono::hours(hours));
  };
  age("parts/shard-0-of-2/summary.json", 24);
  age("parts/shard-1-of-2/summary.json", 23);
  folder.write("half.png", picture({40, 30}, {{0, 0, 10, 2}}));
  age("half.png", 1);
  CHECK(editgauge("merge parts --out whole").status == 0);  // Both are last night's.

  run("--out parts --shard 1/2");
  CHECK(refusal("merge parts --out whole") == Has("shard-0-of-2", "half.png", "--shard 0/2"));
  run("--out parts --shard 0/2");
  CHECK(editgauge("merge parts --out whole").status == 0);
}

TEST_CASE_FIXTURE(ShardShell, "a pipe that crashes in a shard fails only its own pair") {
  std::string rows;
  for (int i = 0; i < 6; ++i) {
    rows += to_text({{"key", i},
                     {"ref", i < 3 ? "ref.png" : "half.png"},
                     {"edited", "half.png"},
                     {"instruction", i == 4 ? "crash" : "1"}}) +
            '\n';
  }
  folder.write("pairs.jsonl", rows);
  run("--out parts --shard 1/2 --set metric_configs.told.pipe_name=scripted-pipe" + plugins("scripted_pipe"));
  const Json told = figures("parts/shard-1-of-2")["metrics"]["told"];
  CHECK(told["scored"] == 2);
  CHECK(told["failed"] == 1);
}

}  // namespace
}  // namespace editgauge::test
