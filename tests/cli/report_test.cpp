#include "browser.hpp"
#include "nights.hpp"

namespace editgauge::test {
namespace {

using Texts = std::vector<std::string>;

struct ReportShell : NightShell {
  /// The data that the page draws itself from.
  [[nodiscard]] Json report(const std::string& arguments) const {
    const Outcome outcome = editgauge("report --out report.html " + arguments);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
    const std::string page = read_file(folder / "report.html");
    const std::size_t start = page.find("id=\"data\">") + 10;
    return Json::parse(page.substr(start, page.find("</script>", start) - start));
  }
};

TEST_CASE_FIXTURE(ReportShell, "the report calls a box by its label also where an entry sees only some boxes") {
  if (!Browser::is_here_or_skip()) return;
  folder.write(
      "l.csv",
      "ref,edited,coords,roles,labels\nref.png,half.png,0 0 9 9; 0 0 20 20,edit keep,\"['cup', '<b>dog</b>']\"\n");
  REQUIRE(editgauge("run configs/fake.yaml --pairs l.csv --out l --set metric_configs.iou.role=keep" + with_fake())
              .status == 0);
  REQUIRE(report("l")["pairs"] == 1);
  CHECK(Browser(folder / "report.html").texts(".card").at(0) == Has("<b>dog</b> (1) 0.5000"));
}

TEST_CASE_FIXTURE(ReportShell, "the page of agree plots each metric and shows its worst disagreements") {
  if (!Browser::is_here_or_skip()) return;
  write_edits("a", {30, 20, 36});
  write_edits("b", {32, 24, 28});
  score("monday", {"a", "b"});
  // In the order of the overlaps, but for the best edit, which people like least.
  Json rows;
  for (std::size_t i = 0; const int rating : {5, 2, 1, 6, 3, 4}) {
    rows.push_back({{"key", key_of(i % 3)}, {"editor", i < 3 ? "a" : "b"}, {"<b>q</b>", rating}});
    ++i;
  }
  folder.write("people.json", to_text(rows));
  const Outcome outcome = editgauge("agree runs/monday --ratings people.json --out report.html");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);

  Browser browser(folder / "report.html");
  // 1 - 6 * (25 + 5) / (6 * 35)
  CHECK(browser.texts("#agreement-with-people .row").at(0) == Has("iou", "0.14"));
  CHECK(browser.texts("#disagreements .card").at(0) == Has("pair2", "0.9000", "People's <b>q</b>: 1."));
  CHECK(browser.evaluate("document.querySelectorAll('#disagreements circle').length") == 6);
  browser.enter("judged-metric", "l1");
  CHECK(browser.texts("#disagreements .chart").at(0) == Has("l1"));
  CHECK(browser.complaints().empty());
}

TEST_CASE_FIXTURE(ReportShell, "in Chromium the report sorts and filters with no error and no request") {
  if (!Browser::is_here_or_skip()) return;
  write_edits("a", {30, 20, 36});
  write_edits("b", {32, 24, 28});
  score("monday", {"a", "b"});
  write_edits("a", {16, 12, 40});
  write_edits("b", {34, -1, 26});
  fs::remove(folder / "b/1.png");
  score("tuesday", {"a", "b"});
  REQUIRE(report("runs/monday runs/tuesday --baseline runs/monday --title '<b>x</b>'")["pairs"] == 6);

  Browser browser(folder / "report.html");
  CHECK(browser.texts("h2") ==
        Texts{"Comparison", "Leaderboard", "Trend", "Tasks", "Distributions", "Coverage", "Gallery", "Method"});
  CHECK(browser.texts("#coverage tr").at(2) == "iou, by b66.6%201");
  const auto scores = [&] { return browser.texts(".card .figure"); };
  CHECK(scores() == Texts{"0.3000", "0.4000", "0.6500", "0.8500", "1.000", "null"});
  CHECK(browser.evaluate("Promise.all([...document.images].map(image => image.decode())).then(all => all.length)") ==
        18);

  browser.enter("order", "largest fall first");
  CHECK(scores() == Texts{"0.4000", "0.3000", "0.6500", "0.8500", "1.000", "null"});
  browser.enter("order", "best first");
  browser.enter("editor", "b");
  CHECK(scores() == Texts{"0.8500", "0.6500", "null"});
  browser.enter("task", "plain");
  CHECK(browser.texts(".card").at(0) == Has("pair1", "failed", "b/1.png"));
  browser.enter("editor", "all");
  browser.enter("task", "all");
  browser.enter("metric", "l1");
  CHECK(scores().front() == "0.000");
  browser.enter("flag", "identical");
  CHECK(browser.texts(".card h3") == Texts{"pair2"});

  browser.enter("flag", "all");
  browser.enter("search", "PAIR2");
  CHECK(scores().size() == 2);
  browser.enter("search", "");
  CHECK(std::ranges::count(browser.texts(".card h3"), awkward) == 2);
  CHECK(browser.texts("h1") == Texts{"<b>x</b>"});
  CHECK(browser.texts("img:not([src^='data:'])").empty());
  browser.set_width(360);
  CHECK(browser.evaluate("document.documentElement.scrollWidth") <= 360);
  CHECK(browser.complaints() == "");

  // The watch would have noticed.
  browser.evaluate("new Image().src = 'absent.png'");
  CHECK(browser.complaints() == Has("absent.png"));
}

TEST_CASE_FIXTURE(ReportShell, "a card tells of each box's crop and facts") {
  if (!Browser::is_here_or_skip()) return;
  folder.write("before.png", picture({200, 100}, {{50, 50, 10, 10}}));
  folder.write("after.png", picture({200, 100}, {{53, 50, 10, 10}}));
  folder.write("small.jsonl", R"({"ref": "before.png", "edited": "after.png", "coords": [45, 45, 65, 65]})");
  folder.write("c.yaml",
               "metric_configs: {centroid_shift: {pipe_name: sam-pipe, init_config: {backend: fake}, runtime_params: "
               "{zoom: true}}}");
  REQUIRE(editgauge("run c.yaml --pairs small.jsonl --out zoomed" + with_fake()).status == 0);
  REQUIRE(report("zoomed")["pairs"] == 1);
  CHECK(Browser(folder / "report.html").texts(".card").at(0) == Has("dashed crop", "pixels right 3", "pixels down 0"));
}

TEST_CASE_FIXTURE(ReportShell, "presence has no second choice of a candidate to differ from the first") {
  REQUIRE(editgauge(
              "run configs/fake.yaml --set metric_configs.iou.metric=presence --pairs pairs.jsonl --limit 1 --out one" +
              with_fake())
              .status == 0);
  const Json box = report("one")["gallery"]["cards"][0]["scores"][0]["boxes"][0];
  CHECK(box["facts"][0][0] == "cosine");
  CHECK_FALSE(box.contains("other_candidate"));
}

TEST_CASE_FIXTURE(ReportShell, "the leaderboard ranks editors of one run or several on the pairs that all have") {
  night("steady", {30, 30, 30, 30});
  night("picky", {-1, 28, 28, 28});
  night("uneven", {0, 36, 36, 36});
  night("otherwise", {40, 40, 40, 40}, "--set metric_configs.l1.scope=edit_area");
  score("together", {"steady", "picky", "uneven"});
  for (const char* runs : {"runs/together", "runs/otherwise runs/steady runs/picky runs/uneven"}) {
    const Json data = report(runs);
    const Json& board = data["metrics"][0]["leaderboard"];
    CHECK(board["shared"] == 3);
    REQUIRE(board["rows"].size() == 3);
    CHECK(board["rows"][0]["name"] == "uneven");
    CHECK(board["rows"][0]["mean"].get<double>() == doctest::Approx(0.9));
    CHECK(data["metrics"][1]["leaderboard"]["rows"][2]["name"] == "picky");
    CHECK(data["gallery"]["pairs"] == 12);
    CHECK(data["metrics"][0]["editors_with_nulls"].at(0)["name"] == "picky");
  }
  CHECK(report("runs/picky runs/steady --baseline runs/steady/")["comparison"]["passed"] == false);
  const Json alone = report("runs/together runs/steady")["metrics"][0]["trend"]["series"][0]["points"];
  CHECK(alone[0] == alone[1]);
  const Json data = report("runs/otherwise runs/picky runs/steady");
  CHECK(data["left_out"] == Json{"otherwise"});
  CHECK(data["metrics"][1]["trend"]["breaks"] == Json{"", "scope", ""});
  CHECK(data["metrics"][0]["trend"]["series"][0]["points"][1]["pairs"] == 3);
}

TEST_CASE_FIXTURE(ReportShell, "a report groups nulls by cause and pictures the worst pairs and the failures first") {
  night("a", {30, 31, -1, 8, 33, -1, 34, 35});
  const Json data = report("runs/a --pictures 2");
  const Json& nulls = data["metrics"][0]["nulls"]["rows"];
  REQUIRE(nulls.size() == 1);
  CHECK(nulls[0]["count"] == 2);
  CHECK(nulls[0]["reason"].get<std::string>().starts_with("cannot open it"));
  CHECK(data["metrics"][0]["histogram"]["counts"] == Json{1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 3});

  Texts pictured;
  for (const Json& card : data["gallery"]["cards"]) {
    if (card["scores"][0].contains("view")) pictured.push_back(card["key"]);
  }
  CHECK(pictured == Texts{"pair3", "pair2"});
  CHECK(data["gallery"]["cards"].size() == 8);
}

TEST_CASE_FIXTURE(ReportShell, "a metric that is better neither way has both ends pictured and no worst") {
  if (!Browser::is_here_or_skip()) return;
  night("a", {30, 38, 8, 31, 12}, "--set metric_configs.iou.direction=none");
  const Json data = report("runs/a --pictures 2");
  Texts pictured;
  for (const Json& card : data["gallery"]["cards"]) {
    if (card["scores"][0].contains("view")) pictured.push_back(card["key"]);
  }
  CHECK(pictured == Texts{"pair2", "pair1"});

  Browser browser(folder / "report.html");
  CHECK(browser.texts("#order option") == Texts{"lowest first", "highest first", "nulls first"});
  browser.enter("metric", "l1");
  CHECK(browser.texts("#order option") == Texts{"worst first", "best first", "nulls first"});
}

TEST_CASE_FIXTURE(ReportShell, "an image that has changed since it was scored is not shown as the scored one") {
  night("a", {10, 20, 30});
  folder.write("a/0.png", picture({64, 48}));
  fs::remove(folder / "ref/1.png");
  const Json cards = report("runs/a")["gallery"]["cards"];
  CHECK(cards[0]["caveat"].get<std::string>() == Has("a/0.png: it has changed"));
  CHECK(cards[1]["caveat"].get<std::string>() == Has("ref/1.png"));
  CHECK(cards[2]["caveat"] == "");
  CHECK(read_file(folder / "stderr") == Has("lacks an image for 2 pairs"));
  CHECK(refusal("report runs/a --out runs/a/results.csv") == Has("would overwrite"));
  CHECK(refusal("report runs/a --out runs") == Has("runs: cannot create it"));
}

TEST_CASE_FIXTURE(Shell, "the overlay shows in two colours what only one of the masks has") {
  folder.write("a.png", picture({512, 512}, {{100, 100, 200, 200}}));
  folder.write("b.png", picture({512, 512}, {{100, 150, 200, 250}}));
  const std::string command = "score a.png b.png --box 50,50,450,450 --config configs/fake.yaml" + with_fake();
  REQUIRE(editgauge(command + " --overlay out/pair.png").status == 0);
  cv::Mat3b third = read_image(folder / "out/pair.png").rgb()(cv::Rect(1060, 34, 512, 512)).clone();
  const auto count = [&](const cv::Scalar& colour) {
    cv::Mat found;
    cv::inRange(third, colour, colour, found);
    return cv::countNonZero(found);
  };
  CHECK(count({0, 114, 178}) == 200 * 50);
  CHECK(count({230, 159, 0}) == 200 * 100);

  REQUIRE(editgauge("score a.png b.png --box 0,0,512,200 --config configs/pixel.yaml --overlay out/pair.png").status ==
          0);
  read_image(folder / "out/pair.png").rgb()(cv::Rect(1060, 34, 512, 512)).copyTo(third);
  CHECK(count({70, 30, 110}) == 200 * 50);  // What changed below the box is not in scope.
  CHECK(refusal(command + " --overlay b.png") == Has("would overwrite"));
  CHECK(refusal(command + " --overlay pair.pdf") == Has("must end in .png"));
}

}  // namespace
}  // namespace editgauge::test
