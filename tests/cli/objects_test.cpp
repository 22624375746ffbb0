#include <opencv2/imgcodecs.hpp>

#include "blobs.hpp"
#include "results/pair_result.hpp"

namespace editgauge::test {
namespace {

TEST_CASE_FIXTURE(Shell, "the corn plan has the counts of its method, and at 960x640 is refused on all three caps") {
  const Outcome large = editgauge("objects plan corn --size 960x640 --json");
  CHECK(large.status == 1);
  const Json plan = Json::parse(large.out);
  CHECK(plan.at("requests") == 262);
  CHECK(plan.at("points") == 38'115);
  CHECK(plan.at("candidates") == 159'745);
  CHECK(plan.at("encodes") == 1 + 35 + 77);
  CHECK(plan.at("exceeded") == Json{"requests", "points", "candidates"});
  CHECK(large.errors == Has("budget.requests is 256", "budget.points is 25000", "budget.candidates is 100000"));

  const Outcome small = editgauge("objects plan corn --size 480x500 --json --draw tiles.png");
  CHECK(small.status == 0);
  CHECK(Json::parse(small.out).at("requests") == 99);
  CHECK(cv::imread(folder / "tiles.png").rows > 3 * 640);
  CHECK(editgauge("objects plan corn-points ref.png").out == Has("40x30", "tile 200, overlap 60"));
}

TEST_CASE_FIXTURE(Shell, "a plan of any size is counted and drawn without being spelt out") {
  const Outcome outcome = editgauge(
      "objects plan objects --size 14000x14000 --set 'search.passes=[{tile: 2, overlap: 1, grid: 1}]' --json --draw "
      "tiles.png");
  CHECK(outcome.status == 1);
  CHECK(Json::parse(outcome.out).at("candidates") == 13'999LL * 13'999 * 4 * 3);
}

TEST_CASE_FIXTURE(Shell, "a plan warns of objects that cannot fit") {
  const auto warnings = [&](const std::string& options) { return editgauge("objects plan objects " + options).errors; };
  CHECK(warnings("ref.png --set search.object_size=40").empty());
  CHECK(warnings("ref.png --set search.object_size=41") == Has("41 pixels", "40x30"));
  CHECK(warnings("ref.png --set search.gates.min_area=1200").empty());
  CHECK(warnings("ref.png --set search.gates.min_area=1201") == Has("1201 pixels", "min_area"));
}

TEST_CASE_FIXTURE(Shell, "a plan over budget is refused before any weights are looked for") {
  const std::string nowhere = " --set search.model_path=./absent.pt";
  const Outcome outcome =
      editgauge("objects find corn-points ref.png --out out --set search.budget.points=34" + nowhere);
  CHECK(outcome.status == 1);
  CHECK(outcome.errors == Has("35 points where budget.points is 34"));
  CHECK_FALSE(fs::exists(folder / "out"));
}

TEST_CASE_FIXTURE(BlobShell, "objects commands say what is wrong with their arguments") {
  CHECK(refusal("objects") == Has("plan, find, review"));
  CHECK(refusal("objects find blobs.yaml") == Has("editgauge objects find --help"));
  CHECK(refusal("objects plan corn") == Has("IMAGE or --size"));
  for (const char* text : {"960", "0x5", "5x-1", "1x2x3", "axb"})
    CHECK(refusal(fmt::format("objects plan corn --size {}", text)) == Has("960x640"));
  CHECK(refusal("objects plan corn field.png --draw field.png") == Has("would overwrite"));
  CHECK(refusal("objects plan configs/pixel.yaml field.png") == Has("pixel.yaml", "objects-pipe"));
  CHECK(refusal("objects plan blobs.yaml field.png --set 'search.passes=[{}]'") == Has("blobs.yaml:", "asks nothing"));
  CHECK(refusal("objects find blobs.yaml gone.png --out out") == Has("gone.png"));
  CHECK(refusal("objects find blobs.yaml field.png --out out --set search.backend=colours" +
                plugins("three_colours")) == Has("takes none"));
  CHECK(
      refusal("objects find blobs.yaml field.png --out out --set search.backend=grabcut --set 'search.parents=[a]'") ==
      Has("this segmenter takes no text"));
  CHECK(refusal("objects refine out") == Has("out", "objects find"));
  CHECK(refusal("objects plan objects field.png --set search.gates.min_aera=5") == Has("Did you mean 'min_area'"));
  CHECK(refusal("objects plan objects field.png --set search.object_size=8 --set search.gates.min_area=500") ==
        Has("from 500 to 128", "object_size"));

  const std::string differing =
      "objects plan blobs.yaml field.png --set metric_configs.object_recall.init_config.label=x";
  CHECK(refusal(differing) == Has("--entry", "count_change, object_recall"));
  CHECK(editgauge(differing + " --entry object_recall --json").out == Has(R"("label": "x")"));
}

TEST_CASE_FIXTURE(BlobShell, "find proposes each object once, and accounts for every candidate") {
  const Json summary = find();
  CHECK(boxes() == squares);
  CHECK(summary.at("candidates") == objects("plan blobs.yaml field.png").at("candidates"));
  CHECK(summary.at("fates").at("tile_edge") > 0);
  CHECK(summary.at("flags") == Json{{"point_semantics_unverified", 4}});

  const std::vector<Json> ledger = read_json_lines(folder / "out/candidates.jsonl");
  CHECK(ledger.size() == 6 * 36 * 3);
  for (const auto& [fate, count] : summary.at("fates").items())
    CHECK(count == std::ranges::count(ledger, fate, [](const Json& line) { return plain_text(line.at("fate")); }));
  const Json proposals = annotations();
  for (const Json& line : ledger) {
    const auto absorbed_it = [&](const Json& one) {
      return one.at("attributes").at("candidate") == line.at("absorbed_by");
    };
    if (line.at("fate") == "absorbed") CHECK(std::count_if(proposals.begin(), proposals.end(), absorbed_it) == 1);
  }
  const Mask second = decode(mask_from(proposals.at(1).at("segmentation")));
  CHECK(second.size() == size);
  CHECK(cv::countNonZero(second.pixels()(squares[1])) == 144);
  CHECK(proposals.at(1).at("area") == 144);
  CHECK(cv::imread(folder / "out/overlay.png").cols >= 3 * size.width);
  CHECK(editgauge("objects find blobs.yaml field.png --out out").out ==
        Has("raw candidates", "648", "nobody has checked"));
}

TEST_CASE_FIXTURE(BlobShell, "find takes text and parents from a back end that can") {
  const Json summary = find(
      "--set 'search.passes=[{prompts: [blob, unicorn], label: \"<b>\"}, {grid: 10, label: \"<b>\"}]' --set "
      "'search.parents=[left]'");
  CHECK(summary.at("fates").at("parent") == 1);
  CHECK(summary.at("flags") == Json{{"outside_whole_object_proposals", 2}});
  CHECK(summary.at("proposals") == 4);
  CHECK(read_json(folder / "out/proposals.json").at("categories") ==
        Json::parse(R"([{"id": 1, "name": "<b>"}, {"id": 2, "name": "left"}])"));
  CHECK(annotations().back().at("attributes").at("parent") == true);
}

TEST_CASE_FIXTURE(BlobShell, "find asks the model only for what is not stored") {
  const auto asked = [&](const std::string& options = "") { return find(options).at("work").at("requests_asked"); };
  CHECK(asked("--threads 1") == 6);
  const std::string first = read_file(folder / "out/proposals.json");
  const Json requests = find().at("requests");

  CHECK(asked("--set search.gates.min_area=145") == 0);
  CHECK(said.find("Loading") == std::string::npos);
  CHECK(said == Has("replaces the folder's last, which had gates.min_area=30\n"));
  CHECK(boxes().front() == cv::Rect(9, 9, 14, 14));

  fs::remove(folder / "out" / plain_text(requests[0].at("file")));
  const fs::path damaged = folder / "out" / plain_text(requests[1].at("file"));
  fs::resize_file(damaged, fs::file_size(damaged) - 9);
  CHECK(asked("--threads 4") == 2);
  CHECK(said == Has(damaged.filename().string(), "damaged"));
  CHECK(read_file(folder / "out/proposals.json") == first);

  CHECK(asked("--set search.backend=fake" + with_fake()) == 6);
}

TEST_CASE_FIXTURE(BlobShell, "stored answers go with the content of the weights and of the model's config") {
  const auto asked = [&](const std::string& config = "a.yaml", const std::string& device = "auto") {
    return find(fmt::format("--set search.model_path=./w.pt --set search.model_cfg=./{} --set search.device={}", config,
                            device))
        .at("work")
        .at("requests_asked");
  };
  const auto use_weights = [&](const std::string& name) {
    folder.write("w.pt", read_file(data_file("checkpoints/" + name)));
  };
  use_weights("plain.pt");
  folder.write("a.yaml", "first");
  folder.write("b.yaml", "first");
  CHECK(asked() == 6);
  CHECK(asked("b.yaml") == 0);
  folder.write("a.yaml", "second");
  CHECK(asked() == 6);

  use_weights("training.pt");
  CHECK(refusal("objects refine out") == Has("w.pt", "not the model"));
  CHECK(asked() == 6);
  fs::rename(folder / "w.pt", folder / "moved.pt");
  CHECK(asked("a.yaml", "cpu") == 0);
  CHECK(said == Has("without a look at the weights"));
  CHECK(objects("refine out --set search.model_path=./moved.pt").at("work").at("requests_asked") == 4);
}

TEST_CASE_FIXTURE(BlobShell, "a folder's search cannot be given another model, or options that contradict each other") {
  find();
  const std::string before = read_file(folder / "out/search.json");
  CHECK(refusal("objects decide out --set search.backend=fake" + with_fake()) ==
        Has("out", "another model", "backend=blobs"));
  CHECK(refusal("objects decide out --set search.gates.min_area=401") == Has("out: after --set", "401 to 400"));
  CHECK(read_file(folder / "out/search.json") == before);
}

TEST_CASE_FIXTURE(BlobShell, "a command that removes a proposal counts the requests that it had to ask again") {
  fs::remove(folder / "out" / plain_text(find().at("requests")[0].at("file")));
  CHECK(objects("decide out --remove 1 --reason x").at("work") == Json{{"requests_asked", 1}, {"requests_reused", 5}});
}

TEST_CASE_FIXTURE(BlobShell, "find sees nothing under transparent pixels") {
  REQUIRE(find().at("proposals") > 0);
  cv::Mat hidden;
  cv::merge(std::vector<cv::Mat>{cv::imread(folder / "field.png"), cv::Mat1b(size, 0)}, hidden);
  cv::imwrite(folder / "hidden.png", hidden);
  CHECK(objects("find blobs.yaml hidden.png --out hidden").at("proposals") == 0);
}

TEST_CASE_FIXTURE(BlobShell, "new thresholds need no back end even when it is gone") {
  find();
  const Variable none("EDITGAUGE_PLUGIN_PATH", "");
  CHECK(find("--set search.gates.max_area=99").at("proposals") == 0);
  CHECK(said == Has("without a look at the weights"));
  CHECK(refusal("objects find blobs.yaml field.png --out out --set 'search.passes=[{grid: 9}]'") == Has("blobs"));
}

TEST_CASE_FIXTURE(BlobShell, "a model that fails leaves no count, and keeps what it had answered") {
  cv::Mat3b pixels = picture(size, squares).rgb().clone();
  pixels(75, 105) = {0, 0, 255};
  folder.write("field.png", Image::from_rgb(pixels));
  CHECK(refusal("objects find blobs.yaml field.png --out out --threads 1") == Has("tile at 60,20", "not finite"));
  CHECK_FALSE(fs::exists(folder / "out/proposals.json"));
  CHECK(std::distance(fs::directory_iterator(folder / "out/raw"), {}) == 5);

  CHECK(refusal("objects find blobs.yaml ref.png --out out") == Has("another image", "field.png"));
  CHECK(refusal("objects review out") == Has("cut off", "objects find"));
  // No point of this grid falls on that pixel.
  CHECK(find("--set 'search.passes=[{tile: 60, overlap: 20, grid: 20}]'").at("candidates") == 6 * 9 * 3);
  CHECK(objects("review out").at("candidates") == 6 * 9 * 3);
}

TEST_CASE_FIXTURE(BlobShell, "find overwrites neither another image's search nor files that are not its own") {
  find();
  CHECK(refusal("objects find blobs.yaml ref.png --out out") == Has("another image", "field.png"));
  folder.write("mine/summary.json", "{}");
  CHECK(refusal("objects find blobs.yaml field.png --out mine") == Has("summary.json", "another --out"));
  CHECK(read_file(folder / "mine/summary.json") == "{}");

  FileLock lock(folder / "out");
  lock.lock();
  CHECK(refusal("objects decide out") == Has("another command"));
}

TEST_CASE_FIXTURE(BlobShell, "a folder that is damaged or from a later release is named and left alone") {
  find();
  fs::rename(folder / "out", folder / "moved");
  fs::remove(folder / "field.png");
  CHECK(objects("decide moved").at("proposals") == 4);

  folder.write("moved/image.png", picture(size));
  CHECK(refusal("objects decide moved") == Has("moved/image.png", "not the image"));
  folder.write("moved/review.json", R"({"format_version": 2})");
  CHECK(refusal("objects decide moved") == Has("moved/review.json", "version 2", "upgrade"));
  folder.write("moved/search.json", R"({"format_version": 1})");
  CHECK(refusal("objects decide moved") == Has("moved/search.json", "damaged"));
}

}  // namespace
}  // namespace editgauge::test
