#include "shell.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

/// To the fake detector, white is a box, red an apple and yellow a banana.
struct Grounded : Shell {
  Grounded() {
    folder.write("ref.png", scene({{{10, 10, 20, 20}, red}, {{150, 10, 20, 20}, red}}));
    folder.write("swapped.png", scene({{{60, 10, 20, 20}, yellow}, {{150, 10, 20, 20}, red}}));
    folder.write("more.png", scene({{{10, 10, 20, 20}, red}, {{150, 10, 20, 20}, red}, {{60, 10, 20, 20}, red}}));
    folder.write("g.yaml", R"(
prepare: {ground: {detector: {backend: fake}}}
metric_configs:
  outside: {pipe_name: pixel-pipe, metric: l1, scope: unedit_area, role: edit}
  kept: {pipe_name: sam-pipe, metric: iou, role: keep, init_config: {backend: fake}}
  whole: {pipe_name: pixel-pipe, metric: l1}
)");
  }

  static Image scene(const std::vector<std::pair<cv::Rect, cv::Vec3b>>& things) {
    const cv::Mat3b pixels = picture({200, 100}, {{80, 60, 40, 30}}).rgb().clone();
    for (const auto& [place, colour] : things) pixels(place).setTo(colour);
    return Image::from_rgb(pixels);
  }

  Json score(const std::string& edit, const std::string& instruction, const std::string& options = "") const {
    const Outcome outcome = editgauge(fmt::format("score ref.png {} --instruction '{}' --config g.yaml --json {} {}",
                                                  edit, instruction, options, with_fake()));
    REQUIRE_MESSAGE(!outcome.out.empty(), outcome.errors);
    return Json::parse(outcome.out);
  }

  /// Such as "edit apple in ref at 20".
  static std::vector<std::string> objects_in(const Json& result) {
    std::vector<std::string> objects;
    for (const Json& one : result["prepared"]["ground"]["objects"]) {
      objects.push_back(fmt::format("{} {} in {} at {}", plain_text(one["role"]), plain_text(one["label"]),
                                    plain_text(one["image"]),
                                    (one["box"][0].get<int>() + one["box"][2].get<int>()) / 2));
    }
    return objects;
  }

  inline static const cv::Vec3b red{255, 0, 0};
  inline static const cv::Vec3b yellow{255, 255, 0};
};

TEST_CASE_FIXTURE(Grounded,
                  "what goes is found in the source, what comes in the edit, and the other objects are to be kept") {
  const Json result = score("swapped.png", "Replace the left apple with a banana");
  CHECK(result["prepared"]["ground"]["kind"] == "replace");
  CHECK(Json(objects_in(result)) == Json{"edit apple in ref at 20", "edit banana in edited at 70",
                                         "keep box in ref at 100", "keep apple in ref at 160"});
  CHECK(result["scores"]["outside"] == 0);
  CHECK(result["scores"]["kept"] == 1);
}

TEST_CASE_FIXTURE(Grounded, "an added object is told from those that were there") {
  const std::vector<std::string> objects = objects_in(score("more.png", "Add an apple"));
  CHECK(objects.at(0) == "edit apple in edited at 70");
  CHECK(objects.at(1).starts_with("keep"));
}

TEST_CASE_FIXTURE(Grounded, "with a new background, only the subject is to be kept") {
  CHECK(objects_in(score("more.png", "Put the left apple on a beach")) ==
        std::vector<std::string>{"edit background in ref at 100", "keep apple in ref at 20"});
  CHECK(objects_in(score("more.png", "Change the background to a beach")).back() == "keep box in ref at 100");
}

TEST_CASE_FIXTURE(Grounded, "damage is not hidden in the region, even by an editor that added nothing") {
  folder.write("blank.png", picture({200, 100}));
  const Json removed = score("blank.png", "Remove the left apple");
  CHECK(objects_in(removed) == objects_in(score("ref.png", "Remove the left apple")));
  CHECK(removed["scores"]["outside"] > 0.05);
  CHECK(removed["scores"]["kept"] == 0);
  const Json added = score("blank.png", "Add a banana");
  CHECK(added["prepared"]["ground"]["not_found"] == Json{"banana"});
  CHECK(added["scores"]["outside"] == added["scores"]["whole"]);
}

TEST_CASE_FIXTURE(Grounded, "without a region, only the region metrics are not applicable, and they say why") {
  for (const auto& [instruction, reason] : {std::pair("Make it look like a cartoon", "global: it changes the style"),
                                            {"Remove the zebra", "no 'zebra' in the source"},
                                            {"把狗换成猫", "parser-grounder"}}) {
    const Json result = score("swapped.png", instruction);
    CHECK(to_text(result["nulls"]["outside"]) == Has("not_applicable", reason));
    CHECK(result["nulls"]["kept"] == result["nulls"]["outside"]);
    CHECK(result["scores"]["whole"] > 0);
  }
  CHECK_FALSE(score("swapped.png", "Remove the zebra", "--box 0,0,50,50").contains("prepared"));
}

TEST_CASE_FIXTURE(Grounded, "a source is looked at once for all nights, and exported boxes give the same scores") {
  folder.write("p.jsonl", R"({"key": "a", "ref": "ref.png", "instruction": "Remove the left apple", "seed": 7})");
  const std::string run = "run g.yaml" + with_fake();
  REQUIRE(editgauge(run + " --pairs p.jsonl --edited '{ref}' --out first").status == 0);
  REQUIRE(editgauge(run + " --pairs p.jsonl --edited 'swapped{seed}.png' --out second", "cp swapped.png swapped7.png;")
              .status == 0);
  CHECK(read_json(folder / "first/summary.json")["work"]["images_embedded"] == 1);
  CHECK(read_json(folder / "second/summary.json")["work"]["images_embedded"] == 0);

  REQUIRE(editgauge("export second --format pairs --out sub/frozen.jsonl").status == 0);
  const Json row = read_json_lines(folder / "sub/frozen.jsonl").at(0);
  CHECK(row["labels"] == Json{"apple", "box", "apple"});
  CHECK(row["roles"] == Json{"edit", "keep", "keep"});
  REQUIRE(editgauge(run + " --pairs sub/frozen.jsonl --out frozen --set prepare.ground=false").status == 0);
  for (const char* field : {"scores", "editor", "meta"}) {
    Json frozen = read_json_lines(folder / "frozen/results.jsonl").at(0)[field];
    for (const char* added : {"labels", "found_in"}) {
      if (frozen.contains(added)) frozen.erase(added);
    }
    CHECK(frozen == read_json_lines(folder / "second/results.jsonl").at(0)[field]);
  }
}

TEST_CASE_FIXTURE(Grounded, "an addition that is missing says so, and is scored the same after an export") {
  folder.write("p.jsonl", R"({"key": "a", "ref": "ref.png", "edited": "more.png", "instruction": "Add a banana"})");
  const std::string run = "run g.yaml --set metric_configs.kept.role=edit" + with_fake();
  std::ignore = editgauge(run + " --pairs p.jsonl --out first");
  REQUIRE(editgauge("export first --format pairs --out frozen.jsonl").status == 0);
  std::ignore = editgauge(run + " --pairs frozen.jsonl --out frozen");
  const Json first = read_json_lines(folder / "first/results.jsonl").at(0);
  CHECK(to_text(first["nulls"]) == Has("found no 'banana' in the edit"));
  CHECK(first["scores"]["outside"] > 0);
  CHECK(read_json_lines(folder / "frozen/results.jsonl").at(0)["scores"] == first["scores"]);
}

TEST_CASE_FIXTURE(Grounded, "locate gives a phrase's boxes, from the detector or from a segmenter's masks") {
  for (const std::string with : {"", " --set prepare.ground.sam.backend=fake"}) {
    const Outcome outcome =
        editgauge("locate ref.png box zebra --json --config g.yaml --out found.png" + with + with_fake());
    CHECK(Json::parse(outcome.out) ==
          Json::parse(R"({"box": [{"box": [80, 60, 120, 90], "score": 0.875}], "zebra": []})"));
    CHECK(read_image(folder / "found.png").size() == cv::Size(200, 100));
  }
  CHECK(refusal("locate ref.png ' '") == Has("it is empty"));
}

TEST_CASE_FIXTURE(Grounded, "objects find takes text, and tiles the image for it") {
  const Outcome outcome = editgauge(
      "objects find objects more.png --text apple --out found --json --set search.object_size=20 "
      "--set search.model_path=null --set search.backend=fake --set search.detector.backend=fake" +
      with_fake());
  REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
  const Json summary = Json::parse(outcome.out);
  CHECK(summary["proposals"] == 3);
  CHECK(summary["work"]["requests_asked"] == 2);
}

TEST_CASE_FIXTURE(Grounded, "the protocol text counts the names that are found, and those that are rightly not") {
  // The banana is not there, and the truth has no apple.
  folder.write("truth.json", R"({"images": [{"id": 1, "file_name": "ref.png", "width": 200, "height": 100}],
    "categories": [{"id": 1, "name": "box"}, {"id": 2, "name": "banana"}, {"id": 3, "name": "apple"}, {"id": 4, "name": "zebra"}, {"id": 5, "name": "cow"}],
    "annotations": [{"id": 1, "image_id": 1, "category_id": 1, "segmentation": [[80, 60, 120, 60, 120, 90, 80, 90]]},
                    {"id": 2, "image_id": 1, "category_id": 2, "segmentation": [[0, 60, 20, 60, 20, 90, 0, 90]]}]})");
  const Outcome outcome =
      editgauge("segmenter-eval g.yaml --truth truth.json --images . --protocol text --out grades" + with_fake());
  REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
  const Json text = read_json(folder / "grades/summary.json")["text"];
  CHECK(text["found"]["mean"] == 0.5);
  CHECK(text["rejected"]["mean"].get<double>() == doctest::Approx(2.0 / 3));
  CHECK(text["ap"]["mean"].get<double>() == doctest::Approx(0.5));
}

}  // namespace
}  // namespace editgauge::test
