#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "blobs.hpp"
#include "objects/observations.hpp"
#include "property.hpp"
#include "support/hash.hpp"

namespace editgauge::test {
namespace {

/// field.png also has a square that the grid falls beside, and has been searched and given sheets.
struct Reviewer : BlobShell {
  Reviewer() {
    std::vector<cv::Rect> all = squares;
    all.push_back(overlooked);
    hash = sha256(read_file(folder.write("field.png", picture(size, all))));
    find();
    objects("review out --crop 80");
  }

  [[nodiscard]] std::string with_form(const std::string& observations, const std::string& sheet = "02-x40-y0") const {
    folder.write("seen.json",
                 fmt::format(R"({{"image_sha256": "{}", "sheets": [{{"sheet": "{}", "observations": [{}]}}]}})", hash,
                             sheet, observations));
    return "review out --observations seen.json";
  }

  [[nodiscard]] std::string flags_of(std::size_t place) const {
    return to_text(annotations().at(place).at("attributes").at("flags"));
  }

  const cv::Rect overlooked{86, 6, 8, 8};
  std::string hash;
};

TEST_CASE_FIXTURE(Reviewer,
                  "the sheets are the bare picture, and then crops at 3x with the pixels beside the outlines") {
  const Json form = read_json(folder / "out/sheets/observations.json");
  CHECK(form.at("image_sha256") == hash);
  REQUIRE(form.at("sheets").size() == 3);
  CHECK(form.at("sheets").at(2) ==
        Json::parse(R"({"sheet": "02-x40-y0", "region": [40, 0, 80, 80], "observations": []})"));
  const cv::Mat field = cv::imread(folder / "field.png");
  CHECK(cv::norm(cv::imread(folder / "out/sheets/00-inventory.png"), field) == 0);

  const cv::Mat sheet = cv::imread(folder / "out/sheets/02-x40-y0.png");
  cv::Mat enlarged;
  cv::resize(field(cv::Rect(40, 0, 80, 80)), enlarged, {240, 240}, 0, 0, cv::INTER_NEAREST_EXACT);
  CHECK(cv::norm(sheet(cv::Rect(60, 56, 240, 240)), enlarged) == 0);
  const cv::Mat3b outlines = sheet(cv::Rect(360, 56, 240, 240));
  CHECK(outlines(3 * 12, 3 * 14) == cv::Vec3b(66, 228, 240));
  CHECK(outlines(3 * 12 + 1, 3 * 14 + 1) == cv::Vec3b::all(255));

  objects("review out --crop 120");
  CHECK_FALSE(fs::exists(folder / "out/sheets/02-x40-y0.png"));
  CHECK(read_json(folder / "out/sheets/observations.json").at("sheets").size() == 2);
}

TEST_CASE_FIXTURE(Reviewer, "a form that someone has written in is never replaced") {
  Json with_a_note = read_json(folder / "out/sheets/observations.json");
  with_a_note["sheets"][0]["note"] = "I count 5";
  for (const std::string& written : {to_text(with_a_note), std::string("{half a thought")}) {
    folder.write("out/sheets/observations.json", written);
    objects("review out");
    CHECK(refusal("objects review out --crop 120") == Has("observations.json", "sheets of 80"));
    CHECK(read_file(folder / "out/sheets/observations.json") == written);
  }
}

TEST_CASE_FIXTURE(Reviewer,
                  "the folder's form outlasts a search from another file, and is set aside once it is taken") {
  const fs::path form = folder / "out/sheets/observations.json";
  const std::string blank = read_file(form);
  cv::imwrite(folder / "field.bmp", cv::imread(folder / "field.png"));
  for (const char* taken : {"observations-1.json", "observations-2.json"}) {
    std::ignore = with_form(R"({"kind": "missing", "point": [90, 10]})");
    fs::copy_file(folder / "seen.json", form, fs::copy_options::overwrite_existing);
    objects("find blobs.yaml field.bmp --out out");
    CHECK(objects("review out --observations out/sheets/observations.json").at("observations").size() == 1);
    CHECK(read_file(folder / "out/sheets" / taken) == read_file(folder / "seen.json"));
    CHECK(read_file(form) == blank);
  }
}

TEST_CASE_FIXTURE(Reviewer, "the points of a merged outline are each other's negatives") {
  // The first two are on one square, which this segmenter cannot part.
  const Json summary =
      objects(with_form(R"({"kind": "merged", "point": [56, 15]}, {"kind": "merged", "point": [63, 15]},
                                            {"kind": "missing", "point": [90, 10]})"));
  const Json& requests = summary.at("requests");
  CHECK(requests.at(6).at("clicks") == Json::parse("[[56, 15, true], [63, 15, false]]"));
  CHECK(requests.at(7).at("clicks") == Json::parse("[[63, 15, true], [56, 15, false]]"));
  CHECK(requests.at(8).at("clicks") == Json::parse("[[90, 10, true]]"));
  CHECK(summary.at("fates").at("misses_click") >= 6);
  CHECK(annotations().at(1).at("attributes").at("source") == "grid");
}

TEST_CASE_FIXTURE(Reviewer, "what is changed by hand in a folder is checked, and a review can be deleted") {
  objects(with_form(R"({"kind": "missing", "point": [90, 10]})"));
  const auto change = [&](const char* name, const char* pointer, int value) {
    Json content = read_json(folder / name);
    content[Json::json_pointer(pointer)] = value;
    folder.write(name, to_text(content));
  };
  change("out/review.json", "/observations/0/point/1", 80);
  CHECK(refusal("objects decide out") == Has("review.json", "[90, 80] is outside"));
  fs::remove(folder / "out/review.json");
  CHECK(objects("decide out").at("proposals") == 4);
  change("out/search.json", "/options/passes/0/grid", 0);
  CHECK(refusal("objects decide out") == Has("search.json", "grid must be a whole number from 1"));
}

TEST_CASE_FIXTURE(Reviewer, "a reviewer's point becomes a prompt, and the ids that they have read stay") {
  CHECK(boxes() == squares);
  const std::string command = with_form(R"({"kind": "missing", "point": [90.5, 10], "note": "=a ${b}"})");
  CHECK(objects(command).at("proposals") == 5);
  CHECK(boxes().front() == squares.front());
  CHECK(boxes().back() == overlooked);
  CHECK(annotations().back().at("id") == 5);
  CHECK(read_json(folder / "out/review.json").at("observations").at(0).at("note") == "=a ${b}");

  CHECK(objects(command).at("observations").size() == 1);
  CHECK(find().at("work").at("requests_asked") == 0);
  CHECK(boxes().back() == overlooked);
}

TEST_CASE_FIXTURE(Reviewer, "the reviewer is told what each point came to") {
  // On the overlooked square, on the one that is proposal 2, and on the ground.
  const Outcome outcome = editgauge("objects " + with_form(R"({"kind": "missing", "point": [90, 10]},
      {"kind": "leakage", "point": [60, 18]}, {"kind": "uncertain", "point": [70, 60]})"));
  CHECK(outcome.out ==
        Has("proposal 5\n", "proposal 6, in place of 2\n", "no proposal; its answers' fates are 3 area"));
  CHECK(outcome.errors == Has("Took 3 new observations"));
  CHECK(read_json(folder / "out/summary.json").at("observations").at(1) ==
        Json::parse(R"({"point": [60, 18], "kind": "leakage", "proposals": [6], "replace": [2], "fates": {}})"));
}

TEST_CASE_FIXTURE(Reviewer, "a reviewer's point has the label of the passes, and must name one if they have several") {
  const auto label_of_the_last = [&] {
    const auto category = annotations().back().at("category_id").get<std::size_t>();
    CHECK(boxes().back() == overlooked);
    return read_json(folder / "out/proposals.json").at("categories").at(category - 1).at("name");
  };
  const std::string unlabelled = R"({"kind": "missing", "point": [90, 10]})";
  SUBCASE("one") {
    find("--set 'search.passes=[{grid: 10, label: seed}]'");
    objects(with_form(unlabelled));
    CHECK(label_of_the_last() == "seed");
  }
  SUBCASE("several") {
    find("--set 'search.passes=[{grid: 10, label: seed}, {grid: 30, label: husk}]'");
    CHECK(refusal("objects " + with_form(unlabelled)) == Has("observations[0]", "one of seed, husk"));
    CHECK(refusal("objects " + with_form(R"({"kind": "missing", "point": [90, 10], "label": "x"})")) ==
          Has("is \"x\""));
    objects(with_form(R"({"kind": "missing", "point": [90, 10], "label": "husk"})"));
    CHECK(label_of_the_last() == "husk");
  }
}

TEST_CASE_FIXTURE(Reviewer, "a reviewer's file with any fault is rejected whole, with every fault named") {
  const std::string before = read_file(folder / "out/review.json");
  const auto rejection = [&](const std::string& command) { return refusal("objects " + command); };
  const std::string sound = R"({"kind": "missing", "point": [90, 10]})";
  CHECK(rejection(with_form(sound +
                            R"(, {"kind": "mising", "point": [120, 10]}, {"kind": "merged", "point": [50, -0.1]})")) ==
        Has("seen.json", "observations[1]: the kind", "Did you mean 'missing'", "[120,10] is outside the 120x80",
            "observations[2]: the point"));
  CHECK(rejection(with_form(R"({"kind": "merged", "point": [10, 10]})")) == Has("not on the sheet 02-x40-y0"));
  CHECK(rejection(with_form(R"({"kind": "merged", "point": ["1", 2], "notes": ""})")) == Has("[x, y]", "'note'"));
  CHECK(rejection(with_form(sound, "07")) == Has("no sheet \"07\""));
  CHECK(rejection(with_form("{")) == Has("seen.json", "not JSON"));

  std::string ten = sound;
  for (int i = 1; i < 10; ++i) ten += "," + sound;
  CHECK(rejection(with_form(ten + "," + sound)) == Has("11 observations", "at most 10"));
  const std::string right_hash = std::exchange(hash, std::string(64, '0'));
  CHECK(rejection(with_form(sound)) == Has("image_sha256", right_hash));
  CHECK(read_file(folder / "out/review.json") == before);
  hash = right_hash;
  CHECK(objects(with_form(ten)).at("proposals") == 5);
}

TEST_CASE("a mangled reviewer's file is refused by name, or has only points inside the image") {
  const Folder folder;
  const std::vector<objects::Sheet> sheets = objects::sheets_of({120, 80}, 80);
  const std::vector<std::string> labels{"object"};
  const std::string form =
      R"({"image_sha256":"a","sheets":[{"sheet":"00-inventory","observations":[{"kind":"merged","point":[119,7.5],"note":[]}]}]})";
  check_property([&] {
    const fs::path file = folder.write("seen.json", mutated(form));
    const std::string fault = error_of([&] {
      for (const objects::Observation& seen : objects::read_observations(file, "a", sheets, labels))
        RC_ASSERT(cv::Rect2d(0, 0, 120, 80).contains(cv::Point2d(seen.x, seen.y)));
    });
    RC_ASSERT(fault == "no error" || fault.starts_with(file.string()));
  });
}

TEST_CASE_FIXTURE(Reviewer, "a reviewer's points count against the budget") {
  find("--set search.budget.requests=6");
  const Outcome outcome = editgauge("objects " + with_form(R"({"kind": "missing", "point": [90, 10]})"));
  CHECK(outcome.status == 1);
  CHECK(outcome.errors == Has("7 requests"));
  CHECK(objects("decide out").at("observations").empty());
  CHECK(objects("review out --observations seen.json --set search.budget.requests=7").at("observations").size() == 1);
  CHECK(objects("decide out").at("proposals") == 5);
  CHECK(refusal("objects decide out --set search.budget.request=7") == Has("Did you mean 'requests'"));
}

TEST_CASE_FIXTURE(Reviewer, "a removal is kept with its reason and its mask's hash, and can be taken back") {
  const std::string counts = annotations().at(1).at("segmentation").at("counts");
  CHECK(refusal("objects decide out --remove 2") == Has("--reason"));
  CHECK(refusal("objects decide out --remove 2,8,9 --reason x") == Has("no proposal 8", "no proposal 9"));
  CHECK(refusal("objects decide out --remove 2-4 --reason x") == Has("2-4 is no id"));
  CHECK(refusal("objects decide out --restore 2") == Has("no decision"));

  const Json summary = objects("decide --remove 2 out --reason 'a shadow'");
  CHECK(summary.at("fates").at("removed") == 1);
  CHECK(refusal("objects decide out --remove 2 --reason x") == Has("proposal 2 is removed already"));
  CHECK(boxes() == std::vector{squares[0], squares[2], squares[3]});
  const Json decision = read_json(folder / "out/review.json").at("decisions").at(0);
  CHECK(decision.at("reason") == "a shadow");
  CHECK(decision.at("mask_sha256") == sha256(counts));

  CHECK(find("--set search.gates.max_area=300").at("proposals") == 3);
  CHECK(editgauge("objects decide out").out == Has("applies", "a shadow", "1 decision and 3 proposals"));
  CHECK(find("--set search.label=square").at("proposals") == 3);
  find();
  CHECK(objects("decide out --restore 2").at("decisions").empty());
  CHECK(boxes() == squares);
}

TEST_CASE_FIXTURE(Reviewer, "a refined mask stays in the area range") {
  CHECK(objects("refine out --set search.gates.max_area=150").at("refinement") == Json{{"refined", 4}});
  CHECK(boxes() == squares);
}

TEST_CASE_FIXTURE(Reviewer, "a decision goes stale when its mask changes, and applies again when that returns") {
  objects("decide out --remove 2 --reason 'a shadow'");
  const auto state_after = [](const Json& summary) { return summary.at("decisions").at(0).at("state"); };

  SUBCASE("by refinement") {
    const Json summary = objects("refine out");
    CHECK(summary.at("refinement") == Json{{"refined", 4}});
    CHECK(state_after(summary) == "stale");
    CHECK(said == Has("review_decision_stale", "proposal 2"));
    CHECK(boxes().at(1) == cv::Rect(53, 11, 14, 14));
    CHECK(flags_of(1) == Has("review_decision_stale"));
    CHECK(summary.at("flags").at("review_decision_stale") == 1);
    CHECK(objects("refine out").at("work").at("requests_asked") == 0);
    CHECK(state_after(objects("decide out --remove 2 --reason 'still a shadow'")) == "superseded");
  }
  SUBCASE("by a threshold that lets another candidate win") {
    const Json summary = find("--set search.gates.min_area=150");
    CHECK(state_after(summary) == "stale");
    CHECK(summary.at("decisions").at(0).at("now") == annotations().at(1).at("id"));
    CHECK(flags_of(1) == Has("review_decision_stale"));
    const std::string successor = to_text(annotations().at(1).at("id"));
    objects("decide out --reason 'that too' --remove " + successor);
    CHECK(objects("decide out --restore " + successor).at("decisions").size() == 1);
  }
  SUBCASE("by one that leaves nothing in its place") {
    CHECK(state_after(find("--set search.gates.max_area=50")) == "stale");
    CHECK(said == Has("its mask is gone"));
  }
  CHECK(state_after(find()) == "applies");
  CHECK(boxes().size() == 3);
}

}  // namespace
}  // namespace editgauge::test
