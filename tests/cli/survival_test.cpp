#include <algorithm>
#include <csignal>
#include <random>
#include <thread>

#include "shell.hpp"

namespace editgauge::test {
namespace {

using namespace std::chrono_literals;

constexpr int threads = 2;

/// Runs the scripted pipe, which logs each call, beside pixel-pipe.
struct Ordeal : Shell {
  Ordeal() {
    folder.write("c.yaml",
                 "dataset: {path: orders.csv}\n"
                 "metric_configs:\n"
                 "  told: {pipe_name: scripted-pipe, runtime_params: {log: calls, milliseconds: 3}}\n"
                 "  l1: {pipe_name: pixel-pipe}\n");
    folder.write("calls", "");
  }

  /// Each pair scores its number, but for those that have another order.
  void write_pairs(int count, const std::map<int, std::string>& orders = {}) const {
    std::string table = "key,ref,edited,instruction\n";
    for (int i = 0; i < count; ++i)
      table += fmt::format("{},ref.png,half.png,{}\n", i, orders.contains(i) ? orders.at(i) : std::to_string(i));
    folder.write("orders.csv", table);
  }

  [[nodiscard]] std::ptrdiff_t calls() const { return std::ranges::count(read_file(folder / "calls"), '\n'); }

  void await_calls(std::ptrdiff_t count) const {
    for (int tries = 0; calls() < count; ++tries) {
      REQUIRE(tries < 60'000);
      std::this_thread::sleep_for(1ms);
    }
  }

  [[nodiscard]] std::string whole_run() const {
    return read_file(folder / "out/results.jsonl") + read_file(folder / "out/summary.json");
  }

  std::string run = fmt::format("run c.yaml --out out --threads {}{}", threads, plugins("scripted_pipe"));
};

TEST_CASE_FIXTURE(
    Ordeal, "a run killed at twenty random moments ends as an undisturbed one and repeats only what was in flight") {
  constexpr int pairs = 600;
  constexpr int kills = 20;
  write_pairs(pairs);
  REQUIRE(editgauge(run + " --no-cache").status == 0);
  const std::string undisturbed = read_file(folder / "out/results.jsonl");
  write_pairs(1);
  REQUIRE(editgauge(run + " --no-cache").status == 0);
  const std::string earlier_run = whole_run();

  write_pairs(pairs);
  folder.write("calls", "");
  std::mt19937 random(4);  // NOLINT(bugprone-random-generator-seed): the same moments each time
  for (int i = 0; i < kills; ++i) {
    const std::ptrdiff_t moment = calls() + static_cast<std::ptrdiff_t>(random() % 12);
    const pid_t process = start(run);
    await_calls(moment);
    std::this_thread::sleep_for(1us * (random() % 4000));
    ::kill(process, SIGKILL);
    REQUIRE(wait_for(process).status == -SIGKILL);
    CHECK(whole_run() == earlier_run);
  }
  REQUIRE(editgauge(run).status == 0);
  CHECK(read_file(folder / "out/results.jsonl") == undisturbed);
  CHECK(calls() <= pairs + kills * threads);
  CHECK(read_json(folder / "out/summary.json")["work"]["pairs_cached"] > kills);
}

TEST_CASE_FIXTURE(Ordeal, "SIGINT and SIGTERM stop a run even inside a pipe and keep what is done") {
  for (const int signal : {SIGINT, SIGTERM}) {
    const std::string command =
        fmt::format("run c.yaml --out out --threads 1 --cache cache{}{}", signal, plugins("scripted_pipe"));
    write_pairs(10, {{6, "hang"}});
    const std::ptrdiff_t before = calls();
    const pid_t process = start(command);
    await_calls(before + 7);
    ::kill(process, signal);
    const Outcome stopped = wait_for(process);
    CHECK(stopped.status == 128 + signal);
    CHECK(stopped.errors == Has("interrupted after 6 of 10 pairs"));
    CHECK(fs::is_empty(folder / "out"));

    write_pairs(10);
    CHECK(editgauge(command).errors == Has("6 from the cache"));
    fs::remove_all(folder / "out");
  }
}

TEST_CASE_FIXTURE(Ordeal, "a pipe that crashes or exits or hangs costs only that pair and entry") {
  write_pairs(30, {{3, "crash"}, {4, "crash"}, {11, "exit"}, {20, "hang"}});
  const Outcome outcome = editgauge(run + " --no-cache --set metric_configs.told.timeout=1");
  CHECK(outcome.status == 0);
  CHECK(outcome.out == Has("26               0       4", "30               0       0"));

  const std::vector<Json> results = read_json_lines(folder / "out/results.jsonl");
  CHECK(results.at(3)["nulls"]["told"] == Json{{"kind", "failed"}, {"reason", "scripted-pipe crashed (Aborted)"}});
  CHECK(results.at(11)["nulls"]["told"]["reason"] == "scripted-pipe ended the process with status 0");
  CHECK(results.at(20)["nulls"]["told"]["reason"] == "scripted-pipe did not finish within the timeout of 1 s");
  CHECK(results.at(21)["scores"]["told"] == 21);
}

TEST_CASE_FIXTURE(Ordeal, "a pipe that crashes while it is made stops the run") {
  write_pairs(3);
  CHECK(refusal(run + " --set metric_configs.told.init_config.constructor=crash") ==
        Has("crashed (Aborted) while it was on no pair"));
}

TEST_CASE_FIXTURE(Ordeal, "a pipe that hangs while it is made stops the run") {
  write_pairs(3);
  const Outcome outcome = editgauge(run + " --set metric_configs.told.init_config.constructor=hang",
                                    "export EDITGAUGE_MAX_LOAD_SECONDS=1;");
  CHECK(outcome.status == 2);
  CHECK(outcome.errors == Has("did not load within 1 s", "EDITGAUGE_MAX_LOAD_SECONDS"));
}

TEST_CASE_FIXTURE(Ordeal, "a new worker does not go on with files other than those of the first") {
  write_pairs(30, {{20, "crash"}});
  // The log grows with each call, so it is a file that changes during the run.
  CHECK(refusal(run + " --set metric_configs.told.runtime_params.table=calls") == Has("changed during the run"));
}

TEST_CASE_FIXTURE(Ordeal, "waiting for a locked cache does not count against a timeout") {
  write_pairs(1);
  REQUIRE(editgauge(run).status == 0);
  SQLite::Database other(CacheSettings{.folder = folder / "cache"}.file().string(),
                         SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  other.exec("BEGIN EXCLUSIVE");
  write_pairs(3);
  const Outcome outcome = editgauge(run + " --min-coverage 1 --set timeout=1");
  CHECK(outcome.status == 0);
  CHECK(outcome.errors == Has("locked"));
}

TEST_CASE_FIXTURE(Ordeal, "a run goes on when nobody reads its output") {
  write_pairs(3);
  // The pipe's only reader is closed before the program starts.
  CHECK(editgauge(run + " >&4 2>&4", "mkfifo p; exec 3<>p 4>p 3<&-;").status == 0);
  CHECK(read_json_lines(folder / "out/results.jsonl").size() == 3);
}

TEST_CASE_FIXTURE(Ordeal, "a disk that fills leaves the earlier run whole") {
  write_pairs(1);
  REQUIRE(editgauge(run).status == 0);
  const std::string earlier_run = whole_run();

  write_pairs(100);
  const Outcome outcome = editgauge(run, "ulimit -f 40;");
  CHECK(outcome.status == 2);
  CHECK(outcome.errors == Has("cannot write it", "make room"));
  CHECK(whole_run() == earlier_run);
  CHECK(std::distance(fs::directory_iterator(folder / "out"), {}) == 5);
  CHECK(editgauge(run).status == 0);
}

}  // namespace
}  // namespace editgauge::test
