#include "runner/run.hpp"

#include "dataset/dataset.hpp"
#include "helpers.hpp"
#include "support/hash.hpp"

namespace editgauge::test {
namespace {

constexpr const char* scripted = "told: {pipe_name: scripted-pipe}";

struct Night {
  Night() {
    folder.write("ref.png", picture({40, 30}, {{0, 0, 10, 10}}));
    folder.write("half.png", picture({40, 30}, {{0, 0, 10, 5}}));
  }

  /// A pair of ref.png and half.png with a box around the object, unless `fields` say otherwise.
  void add(const std::string& key, const Json& fields = Json::object()) {
    Json row{{"key", key}, {"ref", "ref.png"}, {"edited", "half.png"}, {"coords", {{0, 0, 20, 20}}}};
    row.update(fields);
    rows += row.dump() + "\n";
  }

  Summary run_with(const std::string& entries, int threads = 2, const std::string& out = "out") {
    Scorer scorer(entries, threads);
    return Run(read_dataset({folder.write("pairs.jsonl", rows)}, log), folder / out).execute(scorer.pipeline, log);
  }

  [[nodiscard]] std::vector<Json> lines(const std::string& name) const {
    return read_json_lines(folder / "out" / name);
  }

  Folder folder;
  Log log;
  std::string rows;
};

TEST_CASE_FIXTURE(Night, "a run folder holds the documented records") {
  add("dog", {{"task", "color"}, {"coords", {{0, 0, 40, 30}}}});
  run_with(std::string(fake_iou) + ", bg: {pipe_name: pixel-pipe, metric: psnr, scope: unedit_area}");

  CHECK(lines("results.jsonl").at(0) ==
        Json::parse(R"({"key": "dog", "editor": null, "ref": "ref.png", "edited": "half.png",
      "scores": {"iou": 0.5, "bg": null},
      "nulls": {"bg": {"kind": "not_applicable", "reason": "the boxes cover the whole image"}},
      "flags": [], "meta": {"task": "color"}})"));

  const Json input = lines("inputs.jsonl").at(0);
  CHECK(input["index"] == 0);
  CHECK(input["coords"].dump() == "[[0,0,40,30]]");
  CHECK(input["edited"] == Json{{"path", folder / "half.png"},
                                {"sha256", sha256(read_file(folder / "half.png"))},
                                {"width", 40},
                                {"height", 30}});

  const std::vector<Json> evidence = lines("evidence.jsonl");
  REQUIRE(evidence.size() == 2);
  CHECK(evidence[1]["entry"] == "bg");
  const Json& box = evidence[0]["boxes"][0];
  CHECK(box["value"] == 0.5);
  CHECK(box["ref"]["area"] == 100);
  CHECK(box["ref"]["mask"]["size"] == Json{30, 40});
  CHECK(box["edited"]["scores"] == Json{0.25, 0.75, 0.5});
  CHECK(box["edited"]["chosen"] == 1);

  const Json summary = read_json(folder / "out/summary.json");
  CHECK(summary["format_version"] == 1);
  CHECK(summary["metrics"]["bg"]["mean"].is_null());
  CHECK(summary["work"]["images_encoded"] == 2);
  CHECK(summary["fingerprint"]["bg"]["scope"] == "unedit_area");
  CHECK(summary["fingerprint"]["iou"]["metric_version"] == 1);
  CHECK(summary["fingerprint"]["iou"]["models"][0]["precision"] == "fp32");
  CHECK(std::distance(fs::directory_iterator(folder / "out"), {}) == 5);
}

TEST_CASE_FIXTURE(Night, "a missing or unreadable image or a malformed row has failed and the run goes on") {
  folder.write("cut.png", read_file(folder / "ref.png").substr(0, 60));
  add("missing", {{"ref", "gone.png"}});
  add("unreadable", {{"edited", "cut.png"}});
  rows += "{not json\n";
  add("sound");
  const Summary summary = run_with(fake_iou);

  const std::vector<Json> results = lines("results.jsonl");
  const auto reason = [&](std::size_t index) { return results.at(index)["nulls"]["iou"]["reason"].get<std::string>(); };
  CHECK(reason(0) == "gone.png: cannot open it: No such file or directory; check the path");
  CHECK(reason(1) == Has("cut.png", "truncated"));
  CHECK(reason(2) == Has("pairs.jsonl:3"));
  CHECK(results.at(3)["scores"]["iou"] == 0.5);
  CHECK(summary.metrics[0].overall.failed == 3);
  CHECK(summary.metrics[0].first_failure == "missing: " + reason(0));
  CHECK(log.done == 4);
}

TEST_CASE_FIXTURE(Night, "an edit of another size is scored at the reference's and flagged") {
  folder.write("large.png", picture({80, 60}, {{0, 0, 20, 10}}));
  add("large", {{"edited", "large.png"}, {"instruction", "1"}});
  run_with(fmt::format("{}, {}", fake_iou, scripted));
  CHECK(lines("results.jsonl")[0]["scores"]["iou"] == 0.5);
  CHECK(lines("results.jsonl")[0]["flags"] == Json{"resized", "scripted"});
  CHECK(lines("evidence.jsonl")[1]["entry"] == "told");
  CHECK(lines("evidence.jsonl")[1]["facts"]["entry"] == "the pipe's own");
  CHECK(lines("evidence.jsonl")[1]["flags"] == Json{"scripted"});
}

TEST_CASE_FIXTURE(Night, "the summary counts every pair once overall and by editor and by task") {
  add("a", {{"editor", "x"}, {"task", "t"}, {"instruction", "1"}});
  add("a", {{"editor", "y"}, {"task", "t"}, {"instruction", "2"}});
  add("b", {{"editor", "x"}, {"instruction", "9"}, {"ref", "half.png"}});
  add("b", {{"editor", "y"}, {"instruction", "throw"}});
  run_with("told: {pipe_name: scripted-pipe, direction: lower, runtime_params: {factor: 10}}");

  const Json told = read_json(folder / "out/summary.json")["metrics"]["told"];
  CHECK(told["mean"] == 40);
  CHECK(told["median"] == 20);
  CHECK(told["scored"] == 3);
  CHECK(told["failed"] == 1);
  CHECK(told["direction"] == "lower");
  CHECK(told["by_editor"]["x"]["mean"] == 50);
  CHECK(told["by_editor"]["y"]["failed"] == 1);
  CHECK(told["by_task"]["t"]["mean"] == 15);
  CHECK(told["by_editor"]["x"]["ci95"].is_array());
  CHECK(told["by_task"]["t"]["ci95"].is_null());  // Both are edits of one reference.
}

TEST_CASE_FIXTURE(Night, "each distinct image is encoded once however the pairs are ordered and named") {
  constexpr int references = 20;  // More embeddings than are kept.
  for (int editor = 0; editor < 3; ++editor) {
    for (int i = 0; i < references; ++i) {
      const std::string ref = fmt::format("{}/ref{}.png", editor, i);
      const std::string edited = fmt::format("{}/{}.png", editor, i);
      folder.write(ref, picture({40, 30}, {{i, 0, 5, 5}}));
      folder.write(edited, picture({40, 30}, {{i, editor, 5, 5}}));  // The first editor changes nothing.
      add(edited, {{"ref", ref}, {"edited", edited}});
    }
  }
  // These two differ in an option, and so are two pipes on one model.
  const Summary summary = run_with(
      std::string(fake_iou) + ", region_iou: {pipe_name: sam-pipe, init_config: {backend: fake, device: cpu}}", 1);
  CHECK(summary.work.images_encoded == 3 * references);
  CHECK(lines("results.jsonl").at(references + 1)["key"] == "1/1.png");
}

TEST_CASE_FIXTURE(Night, "any number of threads gives the same bytes in input order") {
  for (int i = 0; i < 200; ++i) {
    add(std::to_string(i), {{"ref", i % 3 == 0 ? "ref.png" : "half.png"}, {"coords", {{0, 0, 20, i % 12}}}});
  }
  const Summary alone = run_with(fake_iou, 1, "one");
  const Summary together = run_with(fake_iou, 8);
  for (const char* name : {"results.jsonl", "inputs.jsonl", "evidence.jsonl"}) {
    CHECK(read_file(folder / "one" / name) == read_file(folder / "out" / name));
  }
  CHECK(to_json(alone)["metrics"] == to_json(together)["metrics"]);
  CHECK(together.work.images_encoded == 2);
  const std::vector<Json> results = lines("results.jsonl");
  for (std::size_t i = 0; i < 200; ++i) CHECK(results.at(i)["key"] == std::to_string(i));
}

TEST_CASE_FIXTURE(Night, "a new run replaces an old one but one that cannot start leaves it whole") {
  add("a");
  add("b");
  run_with(fake_iou);
  const std::string before = read_file(folder / "out/results.jsonl");

  Pipeline broken(
      parse_config("metric_configs: {iou: {pipe_name: sam-pipe, init_config: {model_path: /gone.pt}}}", "c.yaml"), {},
      log);
  CHECK(error_of([&] { Run(read_dataset({folder / "pairs.jsonl"}, log), folder / "out").execute(broken, log); }) ==
        Has("/gone.pt"));
  CHECK(read_file(folder / "out/results.jsonl") == before);
  CHECK(fs::exists(folder / "out/summary.json"));

  rows.clear();
  add("c");
  run_with(fake_iou);
  CHECK(lines("results.jsonl").size() == 1);
}

TEST_CASE_FIXTURE(Night, "a folder that cannot be written is an error before any pair is scored") {
  add("a");
  CHECK(error_of([&] { run_with(fake_iou, 1, "ref.png/out"); }) == Has("ref.png/out", "cannot create"));

  FileLock other_run(folder.path());
  REQUIRE(other_run.try_lock());
  CHECK(error_of([&] { run_with(fake_iou, 1, "."); }) == Has("another run"));

  const Dataset inside = read_dataset({folder.write("out/inputs.jsonl", rows)}, log);
  CHECK(error_of([&] { const Run run(inside, folder / "out"); }) == Has("its own pairs file"));
  CHECK(log.done == 0);
}

TEST_CASE_FIXTURE(Night, "results.csv is flat and users' text stays text in it") {
  add("=1+1", {{"note", "a;\"b\"\nc"}, {"seed", -3}});
  add("-é", {{"coords", nullptr}, {"list", {1, 2}}});
  run_with(fake_iou);
  CHECK(read_file(folder / "out/results.csv") ==
        "\xef\xbb\xbf"
        "key,editor,ref,edited,iou,iou.null,iou.reason,flags,shift_x,shift_y,meta.note,meta.seed,meta.list\n"
        "'=1+1,,ref.png,half.png,0.5,,,,,,\"a;\"\"b\"\"\nc\",-3,\n"
        "'-é,,ref.png,half.png,,not_applicable,the pair has no boxes,,,,,,\"[1,2]\"\n");
}

TEST_CASE_FIXTURE(Night, "a mask sets the scope and gives boxes where there are none") {
  // At half the resolution: two parts, and a speck.
  folder.write("mask.png", picture({20, 15}, {{0, 0, 5, 5}, {8, 0, 12, 12}, {0, 14, 1, 1}}));
  add("derived", {{"mask", "mask.png"}, {"coords", nullptr}});
  add("given", {{"mask", "mask.png"}, {"coords", {{30, 20, 40, 30}}}});
  add("lost", {{"mask", "gone.png"}});
  run_with(std::string(fake_iou) + ", l1: {pipe_name: pixel-pipe, scope: edit_area}");

  CHECK(lines("inputs.jsonl")[0]["coords"].dump() == "[[0,0,10,10],[16,0,40,24]]");
  CHECK(lines("inputs.jsonl")[0]["mask"]["path"] == (folder / "mask.png").string());
  const std::vector<Json> results = lines("results.jsonl");
  CHECK(results[0]["scores"]["iou"] == 0.75);
  CHECK(results[1]["scores"]["iou"] == 1.0);
  CHECK(results[1]["scores"]["l1"].get<double>() == doctest::Approx(50.0 / (100 + 576 + 4)));
  CHECK(results[2]["scores"]["iou"] == 0.5);  // It has its boxes, and so no need of the mask.
  CHECK(results[2]["nulls"]["l1"]["reason"].get<std::string>() == Has("gone.png"));
}

TEST_CASE_FIXTURE(Night, "an entry sees only the boxes of its role and may be against the target") {
  add("both", {{"coords", {{0, 0, 20, 20}, {20, 20, 30, 30}}}, {"roles", {"edit", "keep"}}, {"target", "half.png"}});
  add("neither");
  add("lost", {{"target", "gone.png"}});
  const std::string iou = "pipe_name: sam-pipe, metric: iou, init_config: {backend: fake}";
  run_with(fmt::format(
      "edit: {{{0}, role: edit}}, keep: {{{0}, role: keep}}, truth: {{{0}, against: target}}, all: {{{0}}}", iou));

  const std::vector<Json> results = lines("results.jsonl");
  CHECK(results[0]["scores"] == Json{{"edit", 0.5}, {"keep", 1.0}, {"truth", 1.0}, {"all", 0.75}});
  CHECK(results[1]["nulls"]["keep"] ==
        Json{{"kind", "not_applicable"}, {"reason", "the pair has no box with the role keep"}});
  CHECK(results[1]["nulls"]["truth"] == Json{{"kind", "not_applicable"}, {"reason", "the pair has no target"}});
  CHECK(results[2]["nulls"]["truth"]["kind"] == "failed");
  CHECK(results[2]["scores"]["all"] == 0.5);
}

TEST_CASE("entries with equal options share a pipe and pipes that name one model share it") {
  const Scorer scorer(
      "iou: {pipe_name: sam-pipe, init_config: {backend: fake}},"
      "same: {pipe_name: sam-pipe, metric: iou, default_config: {device: auto, backend: fake}},"
      "other: {pipe_name: sam-pipe, metric: iou, init_config: {backend: fake, device: cpu}}");
  const std::vector<Entry>& entries = scorer.pipeline.entries();
  CHECK(entries[0].instance == entries[1].instance);
  CHECK(entries[0].instance != entries[2].instance);
  CHECK(scorer.pipeline.models().models_loaded() == 1);
}

}  // namespace
}  // namespace editgauge::test
