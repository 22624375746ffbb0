#include "shell.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

struct SuiteShell : Shell {
  /// Gives results.jsonl.
  [[nodiscard]] std::vector<Json> run(const std::string& entries, const std::string& arguments) {
    folder.write("suite.yaml", fmt::format("metric_configs: {{{}}}", entries));
    const Outcome outcome = editgauge("run suite.yaml --quiet --out night " + arguments + with_fake());
    REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
    warnings = outcome.errors;
    return read_json_lines(folder / "night/results.jsonl");
  }

  void write_grey(const std::string& name, int level, cv::Size size = {16, 16}) const {
    folder.write(name, flat(size, cv::Scalar::all(level)));
  }

  std::string warnings;
};

constexpr const char* l1 = "l1: {pipe_name: pixel-pipe}";

struct PieBench : SuiteShell {
  PieBench() {
    Json mapping;
    for (const std::string key : {"000000000000", "211000000001", "211000000002"}) {
      const std::string image = fmt::format("2_add_object_80/1_artificial/{}.jpg", key);
      mapping[key] = {{"image_path", image},
                      {"editing_instruction", "Add a hat"},
                      {"editing_type_id", "2"},
                      {"editing_prompt", "a [hat]"},
                      {"mask", {512 * 256, 999'999}}};  // The lower half.
      folder.write("pie/annotation_images/" + image,
                   read_file(folder.write("grey.png", flat({512, 512}, cv::Scalar::all(100)))));
    }
    folder.write("pie/mapping_file.json", mapping.dump(2));
    write_grey("p2p/annotation_images/2_add_object_80/1_artificial/000000000000.png", 110, {512, 512});
    const cv::Mat3b sheet(540, 2048, cv::Vec3b());
    sheet(cv::Rect(1536, 28, 512, 512)).setTo(cv::Scalar::all(110));
    folder.write("p2p/annotation_images/2_add_object_80/1_artificial/211000000001.png", Image::from_rgb(sheet));
  }

  static constexpr const char* psnr =
      "psnr: {pipe_name: pixel-pipe, scope: unedit_area, runtime_params: {convention: pie-bench}}";
};

TEST_CASE_FIXTURE(PieBench,
                  "PIE-Bench is read by its content with its masks and its sheets and a missing result fails") {
  for (const char* arguments :
       {"--pairs pie/mapping_file.json --edited p2p", "--pairs pie --edited p2p/annotation_images"}) {
    const std::vector<Json> results = run(psnr, arguments);
    REQUIRE(results.size() == 3);
    for (const std::size_t i : {0U, 1U})
      CHECK(results[i]["scores"]["psnr"].get<double>() == doctest::Approx(31.175).epsilon(2e-5));
    CHECK(results[2]["nulls"]["psnr"]["kind"] == "failed");
    CHECK(results[1]["flags"].dump() == Has("cropped"));
    CHECK(results[0]["meta"]["task"] == "2_add_object_80");
    CHECK(results[0]["meta"]["editing_prompt"] == "a [hat]");
    CHECK(read_json_lines(folder / "night/inputs.jsonl")[0]["coords"] == Json::array({{0, 256, 512, 512}}));
  }
  CHECK(editgauge("check suite.yaml --pairs pie --edited p2p").out == Has("211000000002.png"));
  CHECK(editgauge("report night --out night.html").errors.find("warning") == std::string::npos);

  REQUIRE(editgauge("export night --format pie-bench --out table.csv").status == 0);
  CHECK(read_file(folder / "table.csv") ==
        Has("file_id,night|psnr_unedit_part\n000000000000,31.17", "\n211000000002,nan\n"));
}

TEST_CASE_FIXTURE(PieBench, "a changed mask of PIE-Bench is scored again and stops a comparison") {
  REQUIRE(run(psnr, "--pairs pie --edited p2p").size() == 3);
  fs::rename(folder / "night", folder / "before");
  Json mapping = read_json(folder / "pie/mapping_file.json");
  mapping["000000000000"]["mask"] = {512 * 128, 999'999};
  mapping["211000000001"]["mask"] = {1, 2, 3};
  folder.write("pie/mapping_file.json", mapping.dump(2));
  const std::vector<Json> results = run(psnr, "--pairs pie --edited p2p");
  CHECK(results[0]["scores"]["psnr"] > 34);
  CHECK(results[1]["nulls"]["psnr"]["reason"].get<std::string>() == Has("mapping_file.json:12", "start and a length"));
  CHECK(refusal("compare before night --allow-change coords") == Has("mask"));
}

TEST_CASE_FIXTURE(PieBench, "a suite that cannot be run says why") {
  CHECK(refusal("run configs/pixel.yaml --pairs pie --out night") == Has("pie-bench", "--edited"));
  CHECK(refusal("run configs/pixel.yaml --set dataset.format=pie-bench --out night") ==
        Has("pairs.jsonl", "no file of pie-bench"));
  CHECK(refusal("run configs/pixel.yaml --set dataset.turns=iterative --out night") == Has("MagicBrush"));
  folder.write("brush/mapping_file.json", R"({"000": {"image": "a.jpg", "inpainting_mask": [1, 5]}})");
  CHECK(refusal("run configs/pixel.yaml --pairs brush --edited p2p --out night") == Has("BrushBench"));
}

TEST_CASE_FIXTURE(SuiteShell, "MagicBrush is scored against its targets at their size in both turn modes") {
  const auto turn = [](const std::string& input, const std::string& output) {
    return Json{{"input", input}, {"output", output}, {"instruction", "to " + output}};
  };
  folder.write(
      "test/edit_sessions.json",
      Json{{"7", {turn("in.png", "o1.png"), turn("o1.png", "o2.png")}}, {"8", {turn("in.png", "o1.png")}}}.dump());
  for (const std::string id : {"7", "8"}) {
    write_grey("test/images/" + id + "/in.png", 0, {8, 8});
    folder.write("test/images/" + id + "/o1.png", picture({16, 16}, {{0, 0, 1, 16}}));
    folder.write(fmt::format("out/{0}/{0}_1.png", id),
                 picture({16, 16}, {{1, 0, 1, 16}}));  // At 8x8 they would blur together.
  }
  write_grey("test/images/7/o2.png", 102);
  write_grey("out/7/7_inde_2.png", 51);
  write_grey("out/7/7_iter_2.png", 0);

  const auto scores = [&](const std::string& more) {
    Json by_key;
    for (const Json& row : run("l1: {pipe_name: pixel-pipe, against: target}", "--pairs test --edited out" + more))
      by_key[row["key"].get<std::string>() + " from " + row["ref"].get<std::string>()] =
          std::round(1000 * row["scores"]["l1"].get<double>());
    CHECK(warnings.empty());
    return by_key;
  };
  CHECK(scores("") == Json{{"7_1 from images/7/in.png", 125},
                           {"7_inde_2 from images/7/o1.png", 200},
                           {"8_1 from images/8/in.png", 125}});
  CHECK(scores(" --set dataset.turns=iterative") ==
        Json{{"7_iter_2 from images/7/in.png", 400}, {"8_1 from images/8/in.png", 125}});
}

TEST_CASE_FIXTURE(SuiteShell, "ImgEdit's sources are found beside its file's folder or where dataset.root says") {
  folder.write("Basic/basic_edit.json",
               R"({"1082": {"id": "animal/1.png", "prompt": "Make it blue", "edit_type": "adjust"}})");
  write_grey("singleturn/animal/1.png", 0);
  write_grey("elsewhere/animal/1.png", 255);
  write_grey("out/1082.png", 51);
  const Json result = run(l1, "--pairs Basic/basic_edit.json --edited out").at(0);
  CHECK(result["scores"]["l1"].get<double>() == doctest::Approx(0.2));
  CHECK(result["meta"] == Json{{"instruction", "Make it blue"}, {"task", "adjust"}});
  CHECK(run(l1, "--pairs Basic --edited out --set dataset.root=elsewhere").at(0)["scores"]["l1"].get<double>() ==
        doctest::Approx(0.8));
}

struct Pool : SuiteShell {
  Pool() {
    folder.write("repo/configs/datasets/candidate_pools/subject_add.json",
                 R"({"meta_info": "data/meta.jsonl", "models": {"A_1": "data/a.jsonl", "B&b": "data/b.jsonl"}})");
    const auto row = [](const char* key, const char* image) {
      return to_text({{"key", key}, {"image_path", fmt::format("data/{}.png", image)}, {"instruction", "Add"}}) + '\n';
    };
    folder.write("repo/data/meta.jsonl", row("k1", "one") + row("k2", "two"));
    folder.write("repo/data/a.jsonl", row("k2", "half") + row("k1", "half"));
    folder.write("repo/data/b.jsonl", row("k1", "large"));
    folder.write("repo/data/one.png", picture({40, 30}, {{0, 0, 10, 10}}));
    folder.write("repo/data/two.png", picture({40, 30}, {{0, 0, 10, 20}}));
    folder.write("repo/data/half.png", picture({40, 30}, {{0, 0, 10, 5}}));
    folder.write("repo/data/large.png", picture({80, 60}, {{0, 0, 20, 20}}));
    folder.write("boxes.jsonl", R"({"key": "k1", "coords": [[0, 0, 20, 20]]})"
                                "\n"
                                R"({"key": "k2", "coords": [[0, 0, 20, 25]]})");
  }

  std::vector<Json> run_pool(const std::string& boxes = "boxes.jsonl") {
    return run(
        "iou: {pipe_name: sam-pipe, init_config: {backend: fake}, scope: edit_area}, l1: {pipe_name: pixel-pipe, "
        "scope: unedit_area}",
        "--pairs repo/configs/datasets/candidate_pools/subject_add.json --boxes " + boxes);
  }

  [[nodiscard]] std::string exported(const std::string& format) const {
    const Outcome outcome = editgauge("export night --out exported --format " + format);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
    return read_file(folder / "exported");
  }
};

TEST_CASE_FIXTURE(Pool, "a candidate pool with a file of boxes is scored and comes back in GEditBench's groups") {
  const std::vector<Json> results = run_pool();
  REQUIRE(results.size() == 4);
  CHECK(results[3]["nulls"]["iou"]["reason"].get<std::string>() == Has("data/b.jsonl", "no result"));

  std::ignore = exported("geditbench");
  const std::vector<Json> groups = read_json_lines(folder / "exported");
  REQUIRE(groups.size() == 2);
  CHECK(groups[1]["key"] == "k2");
  CHECK(groups[1]["results"][0] == Json{{"source_image_path", folder / "repo/data/two.png"},
                                        {"edited_image_path", folder / "repo/data/half.png"},
                                        {"instruction", "Add"},
                                        {"unedit_area", {{"l1", 0.0}}},
                                        {"edit_area", {{"iou", 0.25}}},
                                        {"editor", "A_1"}});
  CHECK(groups[1]["results"][1]["edit_area"]["iou"].is_null());
}

TEST_CASE_FIXTURE(Pool, "side boxes may be an editor's own or COCO's and those that fit nothing are told of") {
  folder.write("own.jsonl", R"({"key": "k1", "coords": [0, 0, 20, 20]})"
                            "\n"
                            R"({"key": "k1", "editor": "A_1", "coords": [0, 0, 20, 5]})");
  CHECK(run_pool("own.jsonl")[0]["scores"]["iou"] == 1);
  CHECK(warnings == Has("no boxes for 2 pairs", "'k2'"));

  folder.write(
      "coco.json",
      R"({"images": [{"id": 4, "file_name": "one.png"}, {"id": 5, "file_name": "data/two.png"}], "annotations": [
      {"image_id": 4, "bbox": [1, 2, 10, 20]}, {"image_id": 4, "bbox": [0, 0, 5, 5], "iscrowd": 1}]})");
  CHECK(run_pool("coco.json")[2]["nulls"]["iou"]["kind"] == "not_applicable");
  CHECK(read_json_lines(folder / "night/inputs.jsonl")[0]["coords"] == Json::array({{1, 2, 11, 22}}));

  CHECK(refusal("run configs/pixel.yaml --out other --boxes boxes.jsonl") ==
        Has("boxes.jsonl", "none of the pairs", "'boxed'"));
  folder.write("twice.jsonl", R"({"key": "boxed"})"
                              "\n"
                              R"({"key": "boxed"})");
  CHECK(refusal("run configs/pixel.yaml --out other --boxes twice.jsonl") == Has("twice.jsonl:2", "line 1"));
  folder.write("broken.json", R"({"images": [], "annotations": [{"image_id": 1}]})");
  CHECK(refusal("run configs/pixel.yaml --out other --boxes broken.json") == Has("broken.json", "not listed"));
}

TEST_CASE_FIXTURE(Pool, "what would be misread in a pool or its boxes is told of") {
  folder.write("astray.jsonl", read_file(folder / "boxes.jsonl") + R"(
{"key": "k1", "editor": "A1", "coords": [0, 0, 20, 5]})");
  run_pool("astray.jsonl");
  CHECK(warnings == Has("astray.jsonl:3", "'A1'"));

  folder.write("coco.json", R"({"images": [{"id": 4, "file_name": "repo/data/one.png", "width": 40, "height": 30},
      {"id": 5, "file_name": "two.png", "width": 80, "height": 60}], "annotations": [{"image_id": 4, "bbox": [0, 0, 20, 20]}]})");
  CHECK(run_pool("coco.json")[2]["nulls"]["iou"]["reason"].get<std::string>() == Has("coco.json", "80x60", "40x30"));

  const std::string pool = "repo/configs/datasets/candidate_pools/subject_add.json";
  folder.write("moved.json", read_file(folder / pool));
  CHECK(refusal("run suite.yaml --out other --pairs moved.json") == Has("data/", "dataset.root"));
  folder.write("repo/data/b.jsonl", read_file(folder / "repo/data/b.jsonl") + read_file(folder / "repo/data/b.jsonl"));
  CHECK(refusal("run suite.yaml --out other --pairs " + pool) == Has("b.jsonl:2", "line 1"));
}

TEST_CASE_FIXTURE(Shell, "runs without editors are exported under their folders' names and none is dropped") {
  for (const char* out : {"one", "two", "later/two"})
    REQUIRE(editgauge(fmt::format("run configs/pixel.yaml --out {}", out)).status == 0);
  CHECK(editgauge("export one two/ --format pie-bench --out -").out ==
        Has("file_id,two|l1_edit_part,one|l1_edit_part\n"));
  CHECK(Json::parse(editgauge("export one --format coco --out -").out)["annotations"][1]["attributes"]["editor"] ==
        "one");
  CHECK(refusal("export two later/two --format markdown --out -") == Has("two: a later run has all its editors"));
}

TEST_CASE_FIXTURE(Pool, "the COCO export has each image once with boxes and masks in its own pixels") {
  run_pool();
  const Json coco = Json::parse(exported("coco"));
  REQUIRE(coco["images"].size() == 4);
  CHECK(coco["annotations"].size() == 5);
  const Json& large = coco["annotations"][2];
  CHECK(coco["images"][large["image_id"].get<std::size_t>() - 1]["width"] == 80);
  CHECK(large["bbox"] == Json{0, 0, 40, 40});
  CHECK(large["area"] == 400);
  CHECK(decode({.size = {80, 60}, .counts = large["segmentation"]["counts"]}).area() == 400);
  CHECK(Json::parse(exported("coco --entry l1"))["annotations"][0]["segmentation"].empty());
  CHECK(refusal("export night --format coco --entry io --out x") == Has("'iou'"));
  CHECK(refusal("export night --format coco --out night/summary.json") == Has("summary.json"));
}

TEST_CASE_FIXTURE(Pool, "the leaderboard ranks on the shared pairs and keeps names as text") {
  run_pool();
  CHECK(exported("markdown") == Has("| editor | iou ↑ | l1 ↓ |\n|---|--:|--:|\n| B&amp;b | **1.000** |",
                                    "| 0.5000 | **0.000** |\n| pairs | 1 of 2 | 1 of 2 |"));
  CHECK(exported("latex") == Has("\\begin{tabular}{lrr}", "B\\&b & \\textbf{1.000} &", "\nA\\_1 & 0.5000 &"));
}

}  // namespace
}  // namespace editgauge::test
