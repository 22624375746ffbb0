#include <set>

#include "browser.hpp"
#include "grading/truth.hpp"
#include "property.hpp"
#include "shell.hpp"

namespace editgauge::test {
namespace {

using doctest::Approx;

const cv::Size size(100, 60);

Json polygon_of(const cv::Rect& box) {
  const auto [right, bottom] = box.br();
  return Json::array({{box.x, box.y, right, box.y, right, bottom, box.x, bottom}});
}

Json annotation(int id, int image, Json segmentation) {
  return {{"id", id}, {"image_id", image}, {"category_id", 7}, {"segmentation", std::move(segmentation)}};
}

/// The fake segmenter finds the bright pixels in a box, and for a click all of them.
///
/// | object | image | is                              | box  | point | oracle |
/// | 1      | two   | a bright square                 | 1    | 2/3   | 2/3    |
/// | 2      | two   | a square, of which half is dark | 1/2  | 1/4   | 1/4    |
/// | 3      | two   | a crowd                         |      |       |        |
/// | 4      | one   | the whole image                 | 0.15 | 0.15  | 1      |
struct Grader : Shell {
  Grader() {
    folder.write("photos/two.png", picture(size, {{10, 10, 20, 20}, {60, 10, 20, 10}}));
    folder.write("photos/one.png", picture(size, {{20, 20, 30, 30}}));
    for (const char* name : {"two.png", "one.png"})
      truth["images"].push_back(
          {{"id", truth["images"].size() + 1}, {"file_name", name}, {"width", 100}, {"height", 60}});
    Json runs{60 * 60 + 10};
    for (int column = 0; column < 20; ++column) runs.insert(runs.end(), {20, column < 19 ? 40 : 30 + 20 * 60});
    const cv::Mat1b crowd(size, 0);
    crowd.rowRange(50, 60).setTo(1);
    truth["annotations"] = {annotation(1, 1, polygon_of({10, 10, 20, 20})),
                            annotation(2, 1, {{"size", {60, 100}}, {"counts", runs}}),
                            annotation(3, 1, {{"size", {60, 100}}, {"counts", encode(Mask(crowd)).counts}}),
                            annotation(4, 2, polygon_of({{}, size}))};
    truth["annotations"][2]["iscrowd"] = 1;
  }

  [[nodiscard]] std::string command(const std::string& options, const std::string& config = "fake") const {
    folder.write("truth.json", to_text(truth));
    return fmt::format("segmenter-eval configs/{}.yaml --truth truth.json --images photos --out grades {}{}{}{}",
                       config, options, with_fake(), plugins("brush"), plugins("three_colours"));
  }

  /// Gives the summary.
  Json grade(const std::string& options, const std::string& config = "fake") {
    last = editgauge(command(options, config));
    REQUIRE_MESSAGE(last.status == 0, last.errors);
    return read_json(folder / "grades/summary.json");
  }

  void write_config(const std::string& name, const std::vector<std::pair<std::string, std::string>>& backends) const {
    std::string text = "metric_configs:\n";
    for (const auto& [entry, backend] : backends)
      text += fmt::format("  {}: {{pipe_name: sam-pipe, metric: iou, init_config: {{backend: {}}}}}\n", entry, backend);
    folder.write("configs/" + name + ".yaml", text);
  }

  void keep_only(const cv::Rect& object) {
    truth["images"].erase(0);
    truth["annotations"] = Json::array({annotation(1, 2, polygon_of(object))});
  }

  [[nodiscard]] std::vector<Json> objects() const { return read_json_lines(folder / "grades/objects.jsonl"); }

  Json truth{{"images", Json::array()}, {"categories", {{{"id", 7}, {"name", "<b>square</b>"}}}}};
  Outcome last;
};

double mean_of(const Json& figure) { return figure.at("mean"); }

TEST_CASE_FIXTURE(Grader, "segmenter-eval grades clicks and boxes on each kind of mask and prompts no crowd") {
  const Json summary = grade("--protocol point box");
  CHECK(summary["format_version"] == 1);
  CHECK(mean_of(summary["miou"]["box"]) == Approx(1.65 / 3));
  CHECK(mean_of(summary["miou"]["box_refined"]) == Approx(1.65 / 3));
  CHECK(mean_of(summary["miou"]["point"]) == Approx((2.0 / 3 + 0.4) / 3));
  CHECK(mean_of(summary["miou"]["point_oracle"]) == Approx((2.0 / 3 + 1.25) / 3));
  CHECK(summary["miou"]["box"]["ci95"] == Json{0, 1});  // Two images say nothing.
  CHECK(summary["miou"] == summary["entries"]["iou"]["miou"]);
  CHECK(summary["entries"]["iou"]["prompts"] == 9);
  CHECK(last.out == Has("point_oracle", "0.639", "Cost"));

  REQUIRE(objects().size() == 3);
  CHECK(objects()[1] == Json::parse(R"({"entry": "iou", "data_set": "truth", "image_id": 1, "id": 2, "category_id": 7,
      "truth_area": 400, "click": [69, 19], "point": 0.25, "point_oracle": 0.25, "box": 0.5, "box_refined": 0.5})"));
}

TEST_CASE_FIXTURE(Grader, "segmenter-eval counts the objects that a refinement helps and hurts") {
  // This segmenter finds all that is bright, and then drops the top half of the image.
  write_config("colours", {{"iou", "colours"}});
  folder.write("photos/two.png", picture(size, {{10, 10, 20, 20}, {10, 40, 20, 10}}));
  truth["annotations"] = {annotation(1, 1, polygon_of({10, 10, 20, 20})),
                          annotation(2, 1, polygon_of({10, 40, 20, 10})),
                          annotation(3, 2, polygon_of({20, 20, 30, 30}))};
  const Json summary = grade("--protocol box,point", "colours");
  CHECK(summary["refinement"] == Json{{"helped", 1}, {"hurt", 2}});
  CHECK(mean_of(summary["miou"]["box_refined"]) == Approx((0 + 1 + 2.0 / 3) / 3));
  CHECK_FALSE(summary["miou"].contains("point"));
  CHECK(last.errors == Has("point is left out, as the segmenter takes no points"));
}

TEST_CASE_FIXTURE(Grader, "each further click corrects the last mask with or without its logits") {
  write_config("brush", {{"iou", "brush"}});
  keep_only({20, 20, 44, 11});
  const Json summary = grade("--protocol clicks", "brush");
  CHECK(objects().at(0)["clicks"]["with_logits"] == Json{0.25, 0.5, 0.75, 1, 1, 1, 1, 1, 1});
  CHECK(objects().at(0)["clicks"]["without_logits"] == Json(std::vector(9, 0.25)));
  CHECK(summary["clicks"]["with_logits"]["after_3"] == Json{{"mean", 0.75}, {"ci95", nullptr}});
}

TEST_CASE_FIXTURE(Grader, "instances takes the true boxes or a detector's with its scores") {
  // Object 1 is a hit at all ten thresholds, and object 2 at the first.
  CHECK(mean_of(grade("--protocol instances")["instances"]["ap"]) == Approx((67 + 9 * 34) / 1010.0));

  const auto detection = [](const Json& box, double score) {
    return Json{{"image_id", 1}, {"category_id", 7}, {"bbox", box}, {"score", score}};
  };
  folder.write("found.json", to_text({detection({5, 5, 30, 30}, 0.5), detection({60, 10, 5, 5}, 0.9)}));
  const Json summary = grade("--protocol instances --detections found.json --save-masks");
  CHECK(mean_of(summary["instances"]["ap"]) == Approx(34 * 0.5 / 101));
  CHECK(mean_of(summary["instances"]["ap_small"]) == Approx(51 * 0.5 / 101));
  CHECK(summary["instances"]["ap_large"]["mean"].is_null());
  CHECK(read_json_lines(folder / "grades/masks.jsonl").size() == 4);
  grade("--protocol box");
  CHECK_FALSE(fs::exists(folder / "grades/masks.jsonl"));
}

TEST_CASE_FIXTURE(Grader, "proposals keeps one of each mask and ranks it by its score and its stability") {
  const Json summary = grade("--protocol proposals --grid 3 --save-masks");
  CHECK(summary["entries"]["iou"]["prompts"] == 18);
  // Object 1 is found up to an IoU of 0.65, and object 4 at all ten.
  CHECK(mean_of(summary["proposals"]["ar1000"]) == Approx(14.0 / 30));
  CHECK(mean_of(summary["proposals"]["ar1000_small"]) == Approx(4.0 / 20));
  std::vector<double> scores;
  for (const Json& mask : read_json_lines(folder / "grades/masks.jsonl")) scores.push_back(mask["score"]);
  CHECK(read_json_lines(folder / "grades/masks.jsonl").at(0)["category_id"] == 7);
  CHECK(scores == std::vector{0.875, 0.625, 0.875, 0.625});
}

TEST_CASE_FIXTURE(Grader, "edges goes by the truth's outlines or by each annotator's boundary image") {
  keep_only({20, 20, 30, 30});
  CHECK(mean_of(grade("--protocol edges")["edges"]["ods"]) > 0.95);

  // The first drew the square's sides, dark on light, and the second a line where there is nothing.
  const Image sides = picture(size, {{20, 22, 1, 25}, {49, 22, 1, 25}});
  folder.write("drawn/one_1.png", Image::from_rgb(cv::Mat(sides.rgb() < 128)));
  folder.write("drawn/one_2.png", Image::from_rgb(cv::Mat(picture(size, {{10, 5, 50, 1}}).rgb() > 128)));
  const Json summary = grade("--protocol edges --boundaries drawn");
  CHECK(summary["curves"]["edges"]["recall"].back() == 0.5);
  CHECK(summary["sobel"].contains("ods"));

  // Red lines serve as well. A picture of another name is nobody's, and an image without boundaries still has objects.
  const cv::Mat3b red(size, cv::Vec3b::all(255));
  red(cv::Rect(10, 5, 50, 1)).setTo(cv::Scalar(255, 0, 0));
  folder.write("drawn/one_2.png", Image::from_rgb(red));
  folder.write("drawn/one-night.png", Image::from_rgb(red));
  truth["images"].push_back({{"id", 1}, {"file_name", "two.png"}, {"width", 100}, {"height", 60}});
  truth["annotations"].push_back(annotation(2, 1, polygon_of({10, 10, 20, 20})));
  CHECK(grade("--protocol edges box --boundaries drawn")["curves"]["edges"] == summary["curves"]["edges"]);
  CHECK(objects().size() == 2);
  CHECK(last.errors == Has("edges leaves out 1 image", "two.png"));
}

TEST_CASE_FIXTURE(Grader, "objects are sampled by area and by a seed") {
  CHECK(mean_of(grade("--protocol box --min-area 401")["miou"]["box"]) == Approx(0.15));
  CHECK(mean_of(grade("--protocol box --limit 1")["miou"]["box"]) == Approx(0.75));
  const auto draw = [&](int seed) {
    grade(fmt::format("--protocol point --per-image 1 --first-click random --seed {}", seed));
    REQUIRE(objects().size() == 2);
    return objects()[0];
  };
  std::set<Json> ids;
  for (int seed = 0; seed < 6; ++seed) {
    const Json object = draw(seed);
    ids.insert(object["id"]);
    CHECK(
        cv::Rect(object["id"] == 1 ? 10 : 60, 10, 20, 20).contains(cv::Point(object["click"][0], object["click"][1])));
  }
  CHECK(ids.size() == 2);
  CHECK(draw(3) == draw(3));
}

TEST_CASE_FIXTURE(Grader, "data sets count the same and entries stand side by side") {
  Json other = truth;
  other["annotations"] = Json::array({truth["annotations"][0]});
  folder.write("other.json", to_text(other));
  write_config("three", {{"first", "fake"}, {"second", "colours"}, {"again", "fake"}});
  const Json summary = grade("--truth other.json --protocol box", "three");
  const Json& entries = summary["entries"];
  CHECK(mean_of(summary["miou"]["box"]) == Approx((0.55 + 1) / 2));
  CHECK(mean_of(entries["second"]["by_data_set"]["other"]["miou"]["box"]) == Approx(2.0 / 3));
  CHECK(mean_of(entries["second"]["by_data_set"]["other"]["miou"]["box"]["minus_first"]) == Approx(-1.0 / 3));
  CHECK(entries["again"]["same_model_as"] == "first");
  CHECK(entries["second"]["cost"]["image_seconds"] > 0);
  CHECK(objects().size() == 2 * 4);
}

TEST_CASE_FIXTURE(Grader, "an image that cannot be read is left out and a prompt without a mask counts as a miss") {
  folder.write("photos/one.png", picture({60, 100}));
  Json summary = grade("--protocol box");
  CHECK(mean_of(summary["miou"]["box"]) == Approx(0.75));
  CHECK(plain_text(summary["data_sets"]["truth"]["left_out"][0]["reason"]) == Has("one.png", "60x100", "100x60"));
  CHECK(last.errors == Has("left out 1 image"));

  folder.write("photos/one.png", flat(size, {0, 0, 255}));  // To which the fake answers with NaN.
  summary = grade("--protocol box");
  CHECK(mean_of(summary["miou"]["box"]) == Approx(0.5));
  CHECK(objects().at(2).contains("failure"));
  CHECK(last.errors == Has("2 prompts got no mask"));
  CHECK(refusal(command("--protocol box --min-area 9999")) == Has("no object is in the sample", "--min-area"));
  CHECK(read_json(folder / "grades/summary.json") == summary);

  keep_only({20, 20, 30, 30});
  CHECK(editgauge(command("--protocol box")).status == 3);
}

TEST_CASE_FIXTURE(Grader, "an annotation without a mask is neither a hit nor a miss") {
  keep_only({20, 20, 30, 30});
  folder.write("photos/one.png", picture(size, {{20, 20, 30, 30}, {70, 20, 10, 10}}));
  for (const char* shape : {"[]", "[[]]", "null", "[[1, 2], [9, 2], [9, 9]]", "[[0.1, 0.1, 0.9, 0.1, 0.9, 0.9]]"})
    truth["annotations"].push_back(annotation(2, 2, Json::parse(shape)));
  truth["annotations"].push_back({{"image_id", 2}, {"category_id", 7}, {"bbox", {70, 20, 10, 10}}});
  folder.write("found.json", R"([{"image_id": 2, "category_id": 7, "bbox": [65, 15, 20, 20], "score": 0.9},
                                 {"image_id": 2, "category_id": 7, "bbox": [15, 15, 40, 40], "score": 0.8},
                                 {"image_id": 2, "category_id": 6, "bbox": [15, 15, 40, 40], "score": 0.7}])");
  CHECK(mean_of(grade("--protocol instances --detections found.json")["instances"]["ap"]) == Approx(1));
  CHECK(last.errors == Has("6 annotations without a mask", "1 detection whose category_id is not in truth.json"));
}

TEST_CASE_FIXTURE(Grader, "the file's box is the prompt unless it is far from the mask's") {
  truth["annotations"][0]["bbox"] = {10, 10, 20, 15};
  truth["annotations"][3]["bbox"] = {0, 0, 1, 1};
  grade("--protocol box");
  CHECK(objects().at(0)["box"] == 0.75);
  CHECK(objects().at(2)["box"] == 0.15);
}

TEST_CASE_FIXTURE(Grader, "an image is found by the last part of its path or address unless two have the same") {
  truth["images"][0]["file_name"] = R"(C:\exports\two.png)";
  truth["images"][1].erase("file_name");
  truth["images"][1]["coco_url"] = "http://images.invalid/val/one.png";
  CHECK(grade("--protocol box")["data_sets"]["truth"]["images"] == 2);
  truth["images"][1]["file_name"] = "other/two.png";
  CHECK(refusal(command("--protocol box")) == Has("photos", "none of the images"));
}

TEST_CASE_FIXTURE(Grader, "segmenter-eval refuses bad input by name and keeps the earlier grades") {
  const Json before = grade("--protocol box");
  CHECK(refusal(command("--protocol boxes")) == Has("'boxes' is no protocol", "box"));
  CHECK(refusal(command("--protocol box", "pixel")) == Has("no entry of the config has a segmenter"));
  CHECK(refusal(command("--protocol box --grid 8")) == Has("only for the protocol proposals"));
  CHECK(refusal(command("--protocol box --detections truth.json")) == Has("only for the protocol instances"));
  CHECK(refusal(command("--protocol instances --detections truth.json")) == Has("truth.json: [0]", "bbox"));
  CHECK(refusal(command("--protocol edges --boundaries configs")) == Has("configs", "one_1.png"));
  CHECK(refusal(command("--protocol box --truth pairs.jsonl")) == Has("pairs.jsonl", "COCO"));
  CHECK(refusal(command("--protocol box --images configs")) == Has("1 --truth and 2 --images"));
  CHECK(refusal("report grades --out page.html") == Has("segmenter-eval"));

  const Json sound = truth;
  const auto refusal_with = [&](const char* place, const Json& value) {
    truth = sound;
    truth[Json::json_pointer(place)] = value;
    return refusal(command("--protocol box"));
  };
  CHECK(refusal_with("/images/1/id", 1) == Has("truth.json", "two images have the id 1"));
  CHECK(refusal_with("/images/1/width", "wide") == Has("images[1]", "its width is \"wide\""));
  CHECK(refusal_with("/annotations/1/category_id", "7") == Has("annotations[1]", "its category_id", "a number"));
  CHECK(refusal_with("/annotations/1/iscrowd", "1") == Has("its iscrowd", "0 or 1"));
  CHECK(refusal_with("/annotations/1/bbox", {1, 2}) == Has("[x, y, width, height]"));
  CHECK(refusal_with("/categories/0/id", "seven") == Has("categories[0]", "its id"));
  CHECK(refusal_with("/info", Json::parse(std::string(500, '[') + std::string(500, ']'))) == Has("nest"));
  CHECK(refusal_with("/annotations/3/image_id", 9) == Has("annotations[3]", "image 9"));
  CHECK(refusal_with("/annotations/0/segmentation", {1, 2, 3, 4, 5, 6}) == Has("annotations[0]", "[[x1, y1"));
  CHECK(refusal_with("/annotations/0/segmentation/0/0", 1e12) == Has("far outside"));
  CHECK(refusal_with("/annotations/1/segmentation/size", {100, 60}) == Has("[height, width]"));
  CHECK(refusal_with("/annotations", Json::array()) == Has("no annotation has a mask"));
  CHECK(read_json(folder / "grades/summary.json") == before);

  truth = sound;
  fs::remove_all(folder / "grades");
  REQUIRE(editgauge("run configs/pixel.yaml --out grades").status == 0);
  CHECK(refusal(command("--protocol box")) == Has("not from segmenter-eval"));
  fs::remove_all(folder / "grades");
  folder.write("grades/masks.jsonl", "mine");
  CHECK(refusal(command("--protocol box")) == Has("masks.jsonl is not from segmenter-eval"));
}

TEST_CASE_FIXTURE(Grader, "the config may follow an option that takes several values") {
  folder.write("truth.json", to_text(truth));
  for (const char* words : {"--truth truth.json --images photos --protocol point box configs/fake.yaml",
                            "--protocol box --truth truth.json --images photos configs/fake.yaml",
                            "--protocol box --truth truth.json grabcut-iou --images photos"}) {
    const Outcome outcome = editgauge(fmt::format("segmenter-eval {} --out grades{}", words, with_fake()));
    CHECK_MESSAGE(outcome.status == 0, outcome.errors);
  }
  CHECK(refusal("segmenter-eval --protocol box --truth truth.json --images photos --out grades") ==
        Has("CONFIG is required"));
}

TEST_CASE_FIXTURE(Grader, "a run that was stopped resumes and gives the same result") {
  const std::string options = "--protocol all --grid 2 --save-masks --threads 1";
  const auto result = [&] {
    Json summary = read_json(folder / "grades/summary.json");
    summary["entries"]["iou"].erase("cost");
    return to_text(summary["entries"]) + read_file(folder / "grades/objects.jsonl") +
           read_file(folder / "grades/masks.jsonl");
  };
  grade(options);
  const std::string whole = result();

  // A folder in the way of the last file stops it after the grading.
  fs::remove(folder / "grades/report.html");
  folder.write("grades/report.html/mine", "");
  REQUIRE(editgauge(command(options)).status == 2);
  fs::remove_all(folder / "grades/report.html");
  fs::copy(folder / "grades", folder / "stopped", fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  grade(options);
  CHECK(last.errors == Has("took 2 images from the run that was stopped"));
  CHECK(result() == whole);
  CHECK_FALSE(fs::exists(folder / "grades/.editgauge-unfinished"));

  fs::rename(folder / "stopped/.editgauge-unfinished", folder / "grades/.editgauge-unfinished");
  folder.write("photos/one.png", picture(size, {{20, 20, 30, 20}}));
  grade(options);
  CHECK(last.errors == Has("took 1 image from"));
}

TEST_CASE_FIXTURE(Grader, "a damaged COCO file gives masks or an error and nothing else") {
  const std::string sound = to_text(truth);
  check_property([&] {
    Log log;
    error_of([&] {
      const grading::TruthSet set =
          grading::read_truth({folder.write("truth.json", mutated(sound)), folder / "photos"}, log);
      for (const grading::TruthImage& image : set.images) {
        for (const grading::Annotation& one : image.annotations)
          RC_ASSERT(image.size != size || one.mask(size).size() == size);
      }
    });
  });
}

TEST_CASE_FIXTURE(Grader, "the page of grades has its curves and worst objects and shows names as text") {
  if (!Browser::is_here_or_skip()) return;
  write_config("both", {{"first", "fake"}, {"second", "colours"}});
  grade("--protocol all --grid 2", "both");
  Browser browser(folder / "grades/report.html");
  CHECK(browser.texts("h2") == std::vector<std::string>{"Clicks", "Recall", "Edges", "Figures", "Worst objects"});
  CHECK(browser.texts("polyline").size() == 2 + 7 + 2);
  CHECK(browser.texts("details[open] .figure") == std::vector<std::string>{"0.150", "0.500", "1.000"});
  CHECK(browser.texts(".card h3").at(0) == "<b>square</b>");
  CHECK(browser.evaluate("[...document.querySelectorAll('details[open] img')].length") == 9);
  browser.set_width(360);
  CHECK(browser.evaluate("document.documentElement.scrollWidth") <= 360);
  CHECK(browser.complaints().empty());
}

}  // namespace
}  // namespace editgauge::test
