#include <fstream>
#include <future>
#include <thread>

#include "cache/upkeep.hpp"
#include "helpers.hpp"
#include "runner/run.hpp"
#include "sam_metrics.hpp"

namespace editgauge::test {
namespace {

/// Runs two edits of one reference, night after night.
struct Nights {
  Nights() {
    folder.write("ref.png", picture({40, 30}, {{0, 0, 10, 10}}));
    folder.write("a.png", picture({40, 30}, {{0, 0, 10, 5}}));
    folder.write("b.png", picture({40, 30}, {{0, 0, 10, 2}}));
  }

  Work run(const std::string& entries = fake_iou) {
    Json other = row;
    other["edited"] = "b.png";
    const Dataset dataset =
        read_dataset({folder.write("pairs.jsonl", fmt::format("{}\n{}", row.dump(), other.dump()))}, log);
    Pipeline pipeline(load_config(folder.write("c.yaml", "metric_configs: {" + entries + "}")),
                      {.plugin_folders = plugins, .threads = 1, .cache = cache}, log);
    const Work work = Run(dataset, folder / "out").execute(pipeline, log).work;
    models_loaded = pipeline.models().models_loaded();
    return work;
  }

  [[nodiscard]] std::string files() const {
    return read_file(folder / "out/results.jsonl") + read_file(folder / "out/inputs.jsonl") +
           read_file(folder / "out/evidence.jsonl");
  }

  Folder folder;
  Log log;
  CacheSettings cache{.folder = folder / "cache"};
  std::vector<fs::path> plugins{fixture("scripted_pipe"), testing::fake_segmenter_folder()};
  Json row{{"ref", "ref.png"}, {"edited", "a.png"}, {"coords", {{0, 0, 20, 20}, {9, 9, 1, 1}}}, {"instruction", "1"}};
  std::size_t models_loaded = 0;
};

TEST_CASE_FIXTURE(Nights, "an unchanged night loads no model and writes the same bytes") {
  CHECK(run().images_encoded == 3);
  const std::string first = files();
  const Work again = run();
  CHECK(again.pairs_cached == 2);
  CHECK(again.pairs_computed == 0);
  CHECK(again.images_encoded == 0);
  CHECK(models_loaded == 0);
  CHECK(files() == first);
  CHECK(run("renamed: {pipe_name: sam-pipe, metric: iou, direction: none, init_config: {backend: fake, device: cpu}}")
            .pairs_cached == 2);
  CHECK(log.warnings.empty());
}

TEST_CASE_FIXTURE(Nights, "a night of new edits encodes no reference and gives what a fresh run gives") {
  run();
  folder.write("a.png", picture({40, 30}, {{0, 0, 10, 8}}));
  folder.write("b.png", picture({40, 30}, {{0, 0, 3, 3}}));
  CHECK(run().images_encoded == 2);
  const std::string second_night = files();
  cache.folder = folder / "empty";
  CHECK(run().images_encoded == 3);
  CHECK(files() == second_night);
}

TEST_CASE_FIXTURE(Nights, "no metric of sam-pipe encodes a reference on the second night") {
  run(all_sam_entries());
  folder.write("a.png", picture({40, 30}, {{0, 0, 10, 8}}));
  folder.write("b.png", picture({40, 30}, {{0, 0, 8, 9}}));
  CHECK(run(all_sam_entries()).images_encoded == 2);
  const std::string second_night = files();
  cache.folder = folder / "empty";
  CHECK(run(all_sam_entries()).images_encoded == 3);
  CHECK(files() == second_night);
}

TEST_CASE_FIXTURE(Nights, "an image overwritten with the same name and size and time stamp is scored again") {
  std::string bitmap = read_file(data_file("images/small.bmp"));
  const auto time = fs::last_write_time(folder.write("a.png", bitmap));
  run();
  bitmap.back() ^= 1;
  fs::last_write_time(folder.write("a.png", bitmap), time);
  CHECK(run().pairs_computed == 1);
}

TEST_CASE_FIXTURE(Nights, "a change to anything that a pipe can see of the pair is scored again") {
  folder.write("m.png", picture({40, 30}, {{0, 0, 5, 5}}));
  run();
  for (const Json& change : {Json{{"coords", {{0, 0, 20, 20.5}}}}, Json{{"edited_coords", {{0, 0, 5, 5}}}},
                             Json{{"roles", "keep"}}, Json{{"mask", "m.png"}}, Json{{"target", "m.png"}}}) {
    row.update(change);
    CHECK_MESSAGE(run().pairs_computed == 2, change.dump());
  }
  row["target"] = nullptr;
  folder.write("m.png", picture({40, 30}, {{0, 0, 6, 5}}));
  CHECK(run().pairs_computed == 2);
  row["note"] = "no pipe sees this";
  CHECK(run().pairs_cached == 2);
}

TEST_CASE_FIXTURE(Nights, "a change to an entry or to a file that it names is scored again") {
  for (const char* entry :
       {"l1: {pipe_name: pixel-pipe}", "mse: {pipe_name: pixel-pipe}", "l1: {pipe_name: pixel-pipe, scope: edit_area}",
        "l1: {pipe_name: pixel-pipe, role: edit}", "l1: {pipe_name: pixel-pipe, against: target}",
        "told: {pipe_name: scripted-pipe}", "told: {pipe_name: scripted-pipe, runtime_params: {factor: 2}}",
        "told: {pipe_name: scripted-pipe, init_config: {constructor: other}}"}) {
    CHECK_MESSAGE(run(entry).pairs_computed == 2, entry);
    CHECK_MESSAGE(run(entry).pairs_cached == 2, entry);
  }
  for (const char* content : {"one", "two"}) {
    folder.write("table.txt", content);
    CHECK(run("told: {pipe_name: scripted-pipe, runtime_params: {table: table.txt}}").pairs_computed == 2);
  }
}

TEST_CASE_FIXTURE(Nights, "other weights are scored again and moved ones are not") {
  const auto with = [&](const std::string& name, const char* source) {
    folder.write(name, read_file(data_file(source)));
    return run("iou: {pipe_name: sam-pipe, init_config: {backend: fake, model_path: " + name + "}}");
  };
  with("model.pt", "checkpoints/plain.pt");
  CHECK(with("moved.pt", "checkpoints/plain.pt").pairs_cached == 2);
  CHECK(with("model.pt", "checkpoints/zip64.pt").images_encoded == 3);
}

TEST_CASE_FIXTURE(Nights, "another build of a pipe or of a back end is scored again") {
  const std::string entries = std::string(fake_iou) + ", told: {pipe_name: scripted-pipe}";
  run(entries);
  for (fs::path& plugin : plugins) {
    const std::string name = fs::directory_iterator(plugin)->path().filename();
    plugin = folder.write("new" / plugin.filename() / name, read_file(plugin / name) + "one more byte").parent_path();
    const Work work = run(entries);
    CHECK(work.pairs_computed == 2);
    CHECK(work.images_encoded == (name == "fake_backend.so" ? 3 : 0));
  }
}

TEST_CASE_FIXTURE(Nights, "a change of text is scored again only by the entries that read that field") {
  const std::string told = "told: {pipe_name: scripted-pipe, meta: [style]}";
  run(told + ", " + fake_iou);
  row["task"] = "colour";
  CHECK(run(told).pairs_computed == 0);
  for (const char* field : {"instruction", "style"}) {
    row[field] = "2";
    CHECK(run().pairs_computed == 0);
    CHECK_MESSAGE(run(told).pairs_computed == 2, field);
  }
}

TEST_CASE_FIXTURE(Nights, "failures are never kept") {
  row["instruction"] = "throw";
  run("told: {pipe_name: scripted-pipe}");
  CHECK(run("told: {pipe_name: scripted-pipe}").pairs_computed == 2);

  folder.write("ref.png", flat({40, 30}, {0, 0, 255}));  // The fake segmenter gives NaN.
  run();
  CHECK(run().images_encoded == 3);
}

TEST_CASE_FIXTURE(Nights, "a score that lacks a sound box is not kept") {
  cv::Mat3b partly_blue = picture({40, 30}, {{0, 0, 10, 5}}).rgb().clone();
  partly_blue(25, 35) = {0, 0, 255};
  folder.write("a.png", Image::from_rgb(partly_blue));
  row["coords"] = {{0, 0, 20, 20}, {30, 20, 40, 30}};
  run();
  CHECK(read_json_lines(folder / "out/results.jsonl")[0]["scores"]["iou"] == 0.5);
  CHECK(run().pairs_computed == 1);
}

TEST_CASE_FIXTURE(Nights, "a folder that an option names counts by what its links lead to") {
  fs::create_directory(folder / "tables");
  fs::create_directory_symlink(folder / "elsewhere", folder / "tables/link");
  for (const char* content : {"one", "two"}) {
    folder.write("elsewhere/table.txt", content);
    CHECK(run("told: {pipe_name: scripted-pipe, runtime_params: {table: tables}}").pairs_computed == 2);
  }
}

TEST_CASE("weights that are overwritten between hashing and loading stop the run") {
  const Folder folder;
  const std::string weights = read_file(data_file("checkpoints/plain.pt"));
  const auto load_after = [&](const std::string& content) {
    Log log;
    folder.write("m.pt", weights);
    Pipeline pipeline(
        load_config(folder.write(
            "c.yaml", "metric_configs: {iou: {pipe_name: sam-pipe, init_config: {backend: fake, model_path: m.pt}}}")),
        {.plugin_folders = {testing::fake_segmenter_folder()}}, log);
    pipeline.prepare_models();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));  // Past the tick of the file system's clock.
    std::ofstream(folder / "m.pt") << content;
    return error_of([&] { pipeline.entries()[0].load_models(); });
  };
  CHECK(load_after(weights) == "no error");
  CHECK(load_after(std::string(weights.size(), 'x')) == Has("m.pt: the checkpoint was overwritten"));
}

TEST_CASE_FIXTURE(Nights, "a damaged cache costs time and never a result") {
  run();
  const std::string results = files();
  const std::string sound = read_file(cache.file());
  std::string wrong_value = sound;
  wrong_value.at(wrong_value.find(R"({"value":0.5,)") + 11) = '6';
  for (const std::string& damaged : {wrong_value, sound.substr(0, sound.size() / 2), std::string(sound.size(), 'x'),
                                     sound.substr(0, 4096) + std::string(sound.size(), '\xff')}) {
    folder.write(cache.file(), damaged);
    CHECK(run().pairs_computed > 0);
    CHECK(files() == results);
    CHECK(run().pairs_cached == 2);
  }
  CHECK(log.warnings == Has("damaged, and starts afresh"));
}

TEST_CASE_FIXTURE(Nights, "a cache that is locked or cannot be made costs time and never a result") {
  run();
  const std::string results = files();
  const Json boxes = row["coords"];
  SQLite::Database other(cache.file().string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  other.exec("BEGIN EXCLUSIVE");
  CHECK(run().pairs_cached == 2);
  row["coords"] = {0, 0, 15, 15};
  CHECK(run().pairs_computed == 2);
  CHECK(log.warnings == Has("locked"));

  row["coords"] = boxes;
  cache.folder = folder / "ref.png/cache";
  CHECK(run().pairs_computed == 2);
  CHECK(files() == results);
  CHECK(log.warnings == Has("ref.png/cache", "--cache"));
}

TEST_CASE_FIXTURE(Nights, "a cache that cannot be written is still read") {
  run();
  // Permissions would not stop root. This stops anyone from writing, as a read-only folder does.
  fs::create_directory(cache.file().string() + "-wal");
  CHECK(run().pairs_cached == 2);
  row["coords"] = {0, 0, 15, 15};
  CHECK(run().pairs_computed == 2);
  CHECK(log.warnings == Has("readonly"));
}

TEST_CASE("runs share a cache at the same time and on a network each machine has its own file") {
  for (const bool networked : {false, true}) {
    const Folder folder;
    Log log;
    const CacheSettings settings{.folder = folder.path(), .is_networked = networked};
    const auto fill = [&](int first) {
      Cache cache(settings, log);
      for (int i = first; i < 60; i += 3) cache.put(std::to_string(i), i);
    };
    std::ignore = std::array{std::async(std::launch::async, fill, 0), std::async(std::launch::async, fill, 1),
                             std::async(std::launch::async, fill, 2)};
    Cache cache(settings, log);
    for (int i = 0; i < 60; ++i) CHECK(cache.get(std::to_string(i)) == std::optional(Json(i)));
    CHECK(log.warnings.empty());
    CHECK(fs::exists(folder / "scores-v1.sqlite") != networked);
    CHECK(fs::exists(settings.file().string() + "-shm") != networked);
  }
}

TEST_CASE("the cache keeps to its limit and drops what was used longest ago") {
  const Folder folder;
  Log log;
  const CacheSettings settings{.folder = folder.path(), .byte_limit = 500'000};
  const auto fill = [&](int first, int end) {
    Cache cache(settings, log);
    for (int i = first; i < end; ++i) cache.put(std::to_string(i), std::string(3000, 'x'));
  };
  fill(0, 80);
  SQLite::Database(settings.file().string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
      .exec("UPDATE records SET used = used - 24");
  CHECK(Cache(settings, log).get("0"));
  fill(80, 160);

  CHECK(fs::file_size(settings.file()) <= settings.byte_limit);
  Cache cache(settings, log);
  CHECK(cache.get("0"));
  CHECK_FALSE(cache.get("1"));
  CHECK(cache.get("159"));
}

TEST_CASE("pruning removes old files of other machines and nothing that is not a cache") {
  const Folder folder;
  const CacheSettings settings{.folder = folder.path()};
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(40);
  for (const char* name : {"scores-v1-gone.sqlite", "mine.sqlite"})
    fs::last_write_time(folder.write(name, ""), long_ago);
  folder.write("scores-v1-busy.sqlite", "");
  CHECK(prune_cache(settings, settings.byte_limit)["files_removed"] == 1);
  CHECK(describe_cache(settings)["other_files"] == Json{folder / "scores-v1-busy.sqlite"});
  CHECK(fs::exists(folder / "mine.sqlite"));

  folder.write(settings.file(), std::string(9000, 'x'));
  CHECK(error_of([&] { describe_cache(settings); }) == Has("prune --all"));
  prune_cache(settings, 0);
  CHECK(describe_cache(settings)["records"] == 0);
}

}  // namespace
}  // namespace editgauge::test
