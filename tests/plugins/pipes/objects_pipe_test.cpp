#include "blobs.hpp"
#include "browser.hpp"

namespace editgauge::test {
namespace {

using doctest::Approx;

const cv::Size size(120, 80);
const std::vector<cv::Rect> four{{10, 10, 12, 12}, {54, 12, 12, 12}, {30, 50, 12, 12}, {100, 60, 12, 12}};

Image painted(const Image& image, const cv::Rect& where, const cv::Scalar& rgb) {
  const cv::Mat pixels = image.rgb().clone();
  pixels(where).setTo(rgb);
  return Image::from_rgb(pixels);
}

struct Counter {
  [[nodiscard]] Score score(const std::string& metric, const Image& edited) const {
    Json options{{"backend", "blobs"}, {"passes", Json::parse(R"([{"tile": 60, "overlap": 20, "grid": 10}])")}};
    options.update(search);
    return testing::score({{fixture("blobs")}, "objects-pipe", metric, options, runtime_params, scope},
                          {.ref = ref, .edited = edited, .boxes = boxes});
  }

  [[nodiscard]] double value(const std::string& metric, const Image& edited) const {
    return value_of(score(metric, edited));
  }

  Image ref = picture(size, four);
  Json search{{"gates", {{"min_area", 30}, {"max_area", 900}}}};
  Json runtime_params;
  Scope scope = Scope::all;
  std::vector<Box> boxes;
};

TEST_CASE_FIXTURE(Counter, "objects-pipe counts what is lost and what is new, without boxes") {
  CHECK(value("count_change", ref) == 0);
  CHECK(value("matched_iou", ref) == 1);
  CHECK(value("count_change", picture(size, {four[0], four[1], four[2]})) == -1);

  // One stays, one moves by 2, two go and one comes.
  const Image edited = picture(size, {four[0], four[1] + cv::Point(2, 0), {70, 60, 12, 12}});
  CHECK(value("count_change", edited) == -1);
  CHECK(value("object_recall", edited) == 0.5);
  CHECK(value("object_precision", edited) == Approx(2.0 / 3));
  CHECK(value("matched_iou", edited) == Approx((1 + 10.0 / 14) / 2));

  const std::vector<BoxEvidence> objects = score("count_change", edited).evidence.boxes;
  REQUIRE(objects.size() == 5);
  CHECK(objects[0].facts.contains("lost"));
  CHECK_FALSE(objects[0].edited.has_value());
  CHECK(objects[2].facts.contains("new"));
  CHECK(objects[2].box == Box{70, 60, 82, 72});
  CHECK(objects[2].edited->mask.area == 144);
}

TEST_CASE_FIXTURE(Counter, "objects-pipe counts only the objects that lie mostly in the scope") {
  const Image edited = picture(size, {four[1], four[2], four[3], {70, 60, 12, 12}, {80, 30, 12, 12}});
  boxes = {{0, 0, 16, 30}};
  scope = Scope::edit_area;
  CHECK(value("count_change", edited) == -1);
  CHECK(value("object_recall", edited) == 0);
  CHECK(null_of(score("object_precision", edited)) == Has("not_applicable", "no proposal"));
  scope = Scope::unedit_area;
  CHECK(value("count_change", edited) == 2);
  boxes = {{0, 0, 15, 30}};
  CHECK(value("count_change", edited) == 1);
}

TEST_CASE_FIXTURE(Counter, "an object that is not proposed in one image but is still there is neither lost nor new") {
  // A bar joins the first square, which is then too large.
  const Image joined = painted(ref, {0, 22, 28, 58}, cv::Scalar::all(255));
  for (const bool is_reversed : {false, true}) {
    Counter counter;
    if (is_reversed) counter.ref = joined;
    const Score found = counter.score("count_change", is_reversed ? ref : joined);
    CHECK(value_of(found) == 0);
    CHECK(found.evidence.facts.at("matched") == 3);
    CHECK(found.evidence.boxes.front().facts.contains("found_again"));
  }
}

TEST_CASE_FIXTURE(Counter, "a proposal matches only one other") {
  runtime_params = {{"match_iou", 0.3}};
  const Image halved = painted(ref, {10, 10, 12, 12}, {250, 250, 250});
  ref = painted(halved, {10, 10, 6, 12}, {255, 255, 255});
  search["passes"] = Json::parse(R"([{"grid": 4}])");
  const Json facts = score("matched_iou", halved).evidence.facts;
  CHECK(facts.at("ref_proposals") == 5);
  CHECK(facts.at("matched") == 4);
}

TEST_CASE_FIXTURE(Counter, "the faint patch that a removal leaves is no object, whichever image has it") {
  for (const cv::Rect& patch : {four[0], cv::Rect(5, 5, 22, 22)}) {
    const Image smudged = painted(ref, patch, cv::Scalar::all(6));
    CHECK(value("count_change", smudged) == -1);
    CHECK(value("object_precision", smudged) == 1);
    CHECK(Counter{.ref = smudged}.value("count_change", ref) == 1);
  }
  // Fainter, but still there.
  const Score dimmed = score("count_change", painted(ref, four[0], cv::Scalar::all(100)));
  CHECK(value_of(dimmed) == 0);
  CHECK(dimmed.evidence.facts.at("matched") == 4);
}

TEST_CASE_FIXTURE(Counter, "an object goes as one with its parts") {
  search["passes"] = Json::parse(R"([{"grid": 4}])");
  // A thin slot lies within the refined mask of the plate about it.
  const Image without = ref;
  ref = painted(painted(ref, {70, 30, 20, 20}, cv::Scalar::all(255)), {78, 34, 1, 12}, cv::Scalar::all(240));
  search["refine"] = {{"enabled", true}};
  CHECK(score("count_change", ref).evidence.facts.at("ref_proposals") == 6);
  CHECK(value("count_change", without) == -1);
  CHECK(value("object_recall", without) == Approx(4.0 / 6));
}

TEST_CASE_FIXTURE(Counter, "objects-pipe gives nulls where it sees nothing, and where the budget is exceeded") {
  ref = picture(size);
  for (const char* metric : {"count_change", "object_recall", "object_precision", "matched_iou"})
    CHECK(null_of(score(metric, ref)) == Has("not_applicable"));
  search["budget"] = {{"requests", 5}, {"points", 215}};
  CHECK(null_of(score("count_change", ref)) == Has("failed", "6 requests", "216 points"));
}

TEST_CASE_FIXTURE(Counter, "objects-pipe says when its search cannot see the objects") {
  CHECK(score("count_change", ref).flags.empty());
  search["object_size"] = 8;
  CHECK(score("count_change", ref).flags == std::vector<std::string>{"search_may_miss_objects"});
  search["passes"] = Json::parse(R"([{"grid": 200}])");
  CHECK(null_of(score("count_change", ref)) == Has("failed", "no point"));

  search = {{"passes", nullptr}};
  ref = picture({2000, 50});
  CHECK(value("matched_iou", ref) == 1);
}

struct Nights : BlobShell {
  Json run(const std::vector<cv::Rect>& edited, const std::string& options = "") {
    folder.write("edit.png", picture(size, edited));
    folder.write("field.jsonl", R"({"ref": "field.png", "edited": "edit.png"})");
    const Outcome outcome = editgauge("run blobs.yaml --pairs field.jsonl --out run " + options);
    REQUIRE_MESSAGE(outcome.status == status, outcome.errors);
    return read_json(folder / "run/summary.json");
  }

  int status = 0;
};

TEST_CASE_FIXTURE(Nights, "a reference's proposals are kept across nights, and a pair's entries share one search") {
  const auto moved_by = [&](int pixels) {
    std::vector<cv::Rect> moved = squares;
    for (cv::Rect& square : moved) square.x -= pixels;
    return moved;
  };
  CHECK(run(moved_by(1)).at("work").at("images_encoded") == 12);
  const Json second = run(moved_by(2));
  CHECK(second.at("work").at("images_encoded") == 6);
  CHECK(second.at("metrics").at("count_change").at("mean") == 0);
}

TEST_CASE_FIXTURE(Nights, "check foresees a pair that is over budget, and the run fails it without loading the model") {
  status = 3;
  const std::string options = "--set search.budget.requests=5";
  run(squares, options);
  const std::string errors = read_file(folder / "stderr");
  CHECK(errors == Has("count_change, object_recall failed for 1 pair", "budget.requests is 5"));
  CHECK(errors.find("Loading") == std::string::npos);

  const Outcome checked = editgauge("check blobs.yaml --pairs field.jsonl " + options);
  CHECK(checked.status == 1);
  CHECK(checked.out == Has("error refused_size (1)", "120x80", "budget.requests is 5"));
  CHECK(editgauge("check blobs.yaml --pairs field.jsonl --set search.budget.requests=6").status == 0);
  status = 0;
  run(squares);
  CHECK(read_file(folder / "stderr") == Has("Loading"));
}

TEST_CASE_FIXTURE(Nights, "a reference with too many close-ups is searched once, and then refused from memory") {
  const std::string options = "--set 'search.refine={enabled: true}' --set 'search.budget={refinements: 3}'";
  status = 3;
  CHECK(run(squares, options).at("work").at("images_encoded") == 6);
  CHECK(read_file(folder / "run/results.jsonl") == Has("budget.refinements is 3"));
  CHECK(run({}, options).at("work").at("images_encoded") == 0);
}

TEST_CASE_FIXTURE(Nights, "in Chromium the report singles out the lost and the new among many objects") {
  if (!Browser::is_here_or_skip()) return;
  std::vector<cv::Rect> crowd;
  for (int i = 0; i < 24; ++i) crowd.emplace_back(i % 6 * 20 + 2, i / 6 * 20 + 2, 8, 8);
  folder.write("field.png", picture(size, crowd));
  crowd[3] += cv::Point(10, 10);
  run(crowd);
  REQUIRE(editgauge("report run --out report.html").status == 0);
  Browser browser(folder / "report.html");
  const std::vector<std::string> facts = browser.texts(".card p.facts > span");
  CHECK(facts.at(0) == Has("box 1", "lost"));
  CHECK(facts.at(1) == Has("box 2", "new"));
  CHECK(facts.at(2) == "23 objects not listed");
  CHECK(browser.complaints().empty());
}

}  // namespace
}  // namespace editgauge::test
