// The parts of segmenter-eval. tools/dev/reference/make_grading.py makes the values.
#include <deque>
#include <map>
#include <opencv2/imgproc.hpp>

#include "grading/clicks.hpp"
#include "grading/edge_map.hpp"
#include "grading/edge_matching.hpp"
#include "grading/grid.hpp"
#include "grading/matching.hpp"
#include "grading/polygon.hpp"
#include "grading/precision_curve.hpp"
#include "helpers.hpp"
#include "property.hpp"
#include "statistics/jackknife.hpp"

namespace editgauge::test {
namespace {

using namespace grading;
using doctest::Approx;

Json cases_of(const char* part) { return read_json(data_file("grading.json")).at(part); }

Mask mask_in(const Json& encoded) {
  return decode(EncodedMask{.size = {encoded["size"][1], encoded["size"][0]}, .counts = encoded["counts"]});
}

Mask blocks(cv::Size size, const std::vector<cv::Rect>& rectangles) {
  const cv::Mat1b pixels(size, 0);
  for (const cv::Rect& rectangle : rectangles) pixels(rectangle & cv::Rect({}, size)).setTo(255);
  return Mask(pixels);
}

Mask any_mask(cv::Size size) {
  std::vector<cv::Rect> rectangles(any_of<std::size_t>(1, 4));
  for (cv::Rect& one : rectangles) one = {any_of(0, size.width), any_of(0, size.height), any_of(1, 14), any_of(1, 14)};
  return blocks(size, rectangles);
}

TEST_CASE("polygons fill the pixels that pycocotools fills") {
  for (const Json& expected : cases_of("polygons")) {
    INFO(expected.dump());
    std::vector<Polygon> polygons;
    for (const Json& numbers : expected["polygons"]) {
      polygons.emplace_back();
      for (std::size_t i = 0; i < numbers.size(); i += 2) polygons.back().push_back({numbers[i], numbers[i + 1]});
    }
    CHECK(encode(fill(polygons, {31, 24})).counts == encode(mask_in(expected["mask"])).counts);
  }
}

TEST_CASE("a rectangle's polygon fills its pixels wherever it lies") {
  check_property([] {
    const cv::Rect2d box(any_of(-9, 25), any_of(-9, 25), any_of(0, 30), any_of(0, 30));
    const auto [right, bottom] = box.br();
    const std::vector<Polygon> polygons{{{box.x, box.y}, {right, box.y}, {right, bottom}, {box.x, bottom}}};
    RC_ASSERT(encode(fill(polygons, {20, 17})).counts == encode(blocks({20, 17}, {box})).counts);
  });
}

TEST_CASE("a 5x7 block has a depth of 3 on its centre row and the image's edge counts as outside") {
  const DeepestPixel deepest = deepest_pixel(Patch(blocks({20, 20}, {{4, 10, 7, 5}})));
  CHECK(deepest.depth == 3);
  CHECK(deepest.pixel == cv::Point(6, 12));
  CHECK(deepest_pixel(Patch(blocks({7, 5}, {{0, 0, 7, 5}}))).pixel == cv::Point(2, 2));
  CHECK(deepest_pixel(Patch(blocks({7, 5}, {}))).depth == 0);
}

TEST_CASE("the deepest pixel is SciPy's and thinning is scikit-image's") {
  for (const Json& expected : cases_of("blobs")) {
    const Mask mask = mask_in(expected["mask"]);
    const auto [pixel, depth] = deepest_pixel(Patch(mask));
    CHECK(Json{pixel.x, pixel.y} == expected["deepest"]);
    CHECK(depth == Approx(expected["depth"].get<double>()));
    CHECK(encode(Mask(thinned(mask.pixels()))).counts == encode(mask_in(expected["thinned"])).counts);
  }
}

TEST_CASE("the deepest pixel is the first that a search of every pair of pixels finds") {
  check_property([] {
    const Mask mask = any_mask({any_of(1, 18), any_of(1, 18)});
    cv::Mat framed;
    cv::copyMakeBorder(mask.pixels(), framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
    std::vector<cv::Point> inside;
    std::vector<cv::Point> outside;
    cv::findNonZero(framed, inside);
    cv::findNonZero(framed == 0, outside);
    const auto depth = [&](cv::Point pixel) {
      int least = INT_MAX;
      for (const cv::Point other : outside) least = std::min(least, (other - pixel).dot(other - pixel));
      return least;
    };
    RC_ASSERT(deepest_pixel(Patch(mask)).pixel == *std::ranges::max_element(inside, {}, depth) - cv::Point(1, 1));
  });
}

TEST_CASE("a correction goes to the deeper error and to the wrongly taken one in a tie") {
  const auto click_for = [](const cv::Rect& truth, const cv::Rect& found) {
    const std::optional<Click> click = correction(blocks({40, 20}, {truth}), blocks({40, 20}, {found}));
    return click ? fmt::format("{} {} {}", click->point.x, click->point.y, click->positive) : "none";
  };
  CHECK(click_for({0, 0, 20, 9}, {9, 0, 14, 9}) == "4 4 true");
  CHECK(click_for({0, 0, 20, 9}, {3, 0, 26, 9}) == "24 4 false");
  CHECK(click_for({0, 0, 20, 9}, {9, 0, 20, 9}) == "24 4 false");
  CHECK(click_for({0, 0, 20, 9}, {0, 0, 20, 9}) == "none");
}

TEST_CASE("patches overlap as their whole masks do") {
  check_property([] {
    const Mask first = any_mask({30, 20});
    const Mask second = any_mask({30, 20});
    RC_ASSERT(overlap(Patch(first), Patch(second)) == iou(first, second));
    RC_ASSERT(encode(Patch(first).whole({30, 20})).counts == encode(first).counts);
  });
}

TEST_CASE("best IoUs of 0.97 and 0.82 and 0.66 and 0.40 give an AR of 0.525") {
  std::vector<Guess> guesses;
  for (const double best : {0.97, 0.82, 0.66, 0.40}) {
    guesses.push_back({.overlaps = std::vector(4, 0.0)});
    guesses.back().overlaps[guesses.size() - 1] = best;
  }
  const Matches matches = match(std::vector<Target>(4), guesses, 100);
  CHECK(mean(recall(std::array{&matches}, Size::all, 100)) == Approx(0.525));
  CHECK(std::isnan(mean(recall(std::array{&matches}, Size::large, 100))));
}

TEST_CASE("a hit and a miss and a hit on two objects give an area of 0.833 and 0.835 by COCO's points") {
  CHECK(PrecisionCurve({{0.5, 1}, {0.5, 1.0 / 2}, {1, 2.0 / 3}}).area() == Approx(0.8333333));
  const Matches matches = match(
      std::vector<Target>(2),
      {{.score = 0.7, .overlaps = {0, 0.6}}, {.score = 0.9, .overlaps = {0.6, 0}}, {.score = 0.8, .overlaps = {0, 0}}},
      100);
  CHECK(average_precision(std::array{&matches}, Size::all)[0] == Approx(0.8349835));
}

TEST_CASE("AP and AR are those of pycocotools with crowds and ties and every size") {
  const Json expected = cases_of("detections");
  const auto patch_of = [](const Json& one) {
    return Patch(blocks({200, 200}, {{one[2][0], one[2][1], one[2][2], one[2][3]}}));
  };
  const auto matches_of = [&](int image, bool by_category, std::size_t most) {
    const auto category_of = [&](const Json& one) { return by_category ? one[1].get<int>() : 0; };
    std::vector<Target> targets;
    std::vector<Patch> truths;
    for (const Json& one : expected["targets"]) {
      if (one[0] != image) continue;
      targets.push_back(
          {category_of(one), static_cast<double>(truths.emplace_back(patch_of(one)).area()), one[3] == 1});
    }
    std::vector<Guess> guesses;
    for (const Json& one : expected["guesses"]) {
      if (one[0] != image) continue;
      const Patch found = patch_of(one);
      guesses.push_back({category_of(one), static_cast<double>(found.area()), one[3]});
      for (std::size_t i = 0; i < truths.size(); ++i)
        guesses.back().overlaps.push_back((targets[i].is_crowd ? share_within : overlap)(found, truths[i]));
    }
    return match(targets, guesses, most);
  };
  std::deque<Matches> all;
  std::vector<const Matches*> instances;
  std::vector<const Matches*> proposals;
  for (int image = 1; image <= 6; ++image) {
    instances.push_back(&all.emplace_back(matches_of(image, true, 100)));
    proposals.push_back(&all.emplace_back(matches_of(image, false, 1000)));
  }

  const auto figure = [&](const char* group, const std::string& name) {
    return Approx(expected[group][name].get<double>()).epsilon(tolerance::arithmetic);
  };
  CHECK(average_precision(instances, Size::all)[0] == figure("instances", "ap50"));
  CHECK(average_precision(instances, Size::all)[5] == figure("instances", "ap75"));
  CHECK(mean(recall(proposals, Size::all, 100)) == figure("proposals", "ar100"));
  for (const auto& [size, suffix] : std::map<Size, std::string>{
           {Size::all, ""}, {Size::small, "_small"}, {Size::medium, "_medium"}, {Size::large, "_large"}}) {
    CHECK(mean(average_precision(instances, size)) == figure("instances", "ap" + suffix));
    CHECK(mean(recall(proposals, size, 1000)) == figure("proposals", "ar1000" + suffix));
  }
}

TEST_CASE("a grid clicks the middles of its cells and suppression keeps the best of overlapping boxes") {
  const std::vector<Prompt> grid = grid_of_clicks(2, {100, 40});
  REQUIRE(grid.size() == 4);
  CHECK(Json{grid[1].clicks.at(0).point.x, grid[1].clicks.at(0).point.y} == Json{75, 10});
  CHECK(stability(cv::Mat1f({1, 6}, {-3, -1, -0.5, 0.5, 1, 2})) == 0.25);

  // The second covers 0.8 of the first, and the third 0.7 of the first and 0.875 of the second.
  const std::vector<RankedBox> boxes{{{0, 0, 8, 10}, 0.8}, {{0, 0, 10, 10}, 0.9}, {{0, 0, 7, 10}, 0.7}, {{}, 1}};
  CHECK(suppress_overlaps(boxes, 0.7) == std::vector<std::size_t>{1, 2});
  CHECK(suppress_overlaps(boxes, 0.9) == std::vector<std::size_t>{1, 0, 2});
}

TEST_CASE("columns of 0 and 0.5 and 1 give a Sobel of 4") {
  const cv::Mat1f columns = cv::repeat(cv::Mat1f({1, 3}, {0, 0.5, 1}), 3, 1);
  CHECK(sobel(columns)(1, 1) == 4);
  CHECK(sobel(cv::Mat(columns.t()))(1, 1) == 4);
}

TEST_CASE("a mask gives edges on its outer boundary and none around a hole") {
  cv::Mat1f logits(20, 20, -30.0F);
  logits(cv::Rect(4, 4, 12, 12)).setTo(30);
  logits(cv::Rect(8, 8, 4, 4)).setTo(-30);
  cv::Mat1f strengths(20, 20, 0.0F);
  add_edges_of_mask(logits, strengths);
  CHECK(cv::countNonZero(strengths) == 44);
  CHECK(strengths(10, 4) == Approx(4));
}

TEST_CASE("only the crest of a ridge stays in any direction") {
  for (const cv::Point across : {cv::Point(1, 0), {0, 1}, {1, 1}, {1, -1}}) {
    INFO(across);
    const cv::Point centre(20, 20);
    cv::Mat1f ridge(41, 41);
    for (auto pixel = ridge.begin(); pixel != ridge.end(); ++pixel)
      *pixel = static_cast<float>(std::max(0, 6 - std::abs(across.dot(pixel.pos() - centre))));
    const cv::Mat1f crest = ridges_of(ridge);
    CHECK(crest(centre) == Approx(1));
    for (const int steps : {-2, -1, 1, 2}) CHECK(crest(centre + steps * across) == 0);
  }
}

TEST_CASE("as many marks are paired as SciPy pairs") {
  for (const Json& expected : cases_of("pairings"))
    CHECK(paired_marks(mask_in(expected["marks"]).pixels(), mask_in(expected["truth"]).pixels(), expected["reach"])
              .size() == expected["pairs"]);
}

TEST_CASE("90 matches of 150 marked and 100 true pixels give an F of 0.72") {
  // The reach is 3.75 pixels. The line of 60 is beyond it, and the last ten true pixels find their marks taken.
  cv::Mat1f strengths(300, 400, 0.0F);
  strengths(cv::Rect(10, 53, 90, 1)).setTo(0.8);
  strengths(cv::Rect(10, 46, 60, 1)).setTo(0.8);
  const EdgeCounts counts = count_edges(strengths, std::array{blocks({400, 300}, {{10, 50, 100, 1}}).pixels()});
  const EdgeFigures figures = figures_of(std::array{&counts});
  CHECK(figures.ods == Approx(0.72));
  CHECK(figures.ap == Approx(0.9 * 0.6));
  CHECK(figures.r50 == Approx(0.9));
}

TEST_CASE("a mark is right by any annotator and OIS takes each image's own threshold") {
  const auto line = [](int y) { return cv::Rect(0, y, 100, 1); };
  const std::array truths{blocks({400, 300}, {line(50)}).pixels(), blocks({400, 300}, {line(51), line(100)}).pixels()};
  const auto counts_at = [&](double right, double wrong) {
    cv::Mat1f strengths(300, 400, 0.0F);
    strengths(line(50)).setTo(right);
    strengths(line(200)).setTo(wrong);
    return count_edges(strengths, truths);
  };
  const EdgeCounts strong = counts_at(0.9, 0.6);
  const EdgeCounts faint = counts_at(0.4, 0.2);
  const EdgeFigures figures = figures_of(std::array{&strong, &faint});
  CHECK(figures.ois == Approx(0.8));      // A precision of 1 and a recall of 2/3.
  CHECK(figures.ods == Approx(2.0 / 3));  // Both 2/3, between 0.2 and 0.4.
}

TEST_CASE("the jackknife gives a mean Student's interval and the mean of two Welch's") {
  const Json expected = cases_of("means");
  std::vector<UncertainFigure> figures;
  for (const std::vector<double> sample : expected["samples"]) {
    const double sum = cv::sum(sample)[0];
    const auto count = static_cast<double>(sample.size());
    Replicates replicates{sum / count};
    for (const double value : sample) replicates.without.push_back((sum - value) / (count - 1));
    figures.push_back(jackknife(replicates));
  }
  for (const auto& [name, figure] :
       std::map<std::string, UncertainFigure>{{"first_ci95", figures[0]}, {"both_ci95", mean_of(figures)}}) {
    CHECK(figure.ci95({0, 1}).value().lowest == Approx(expected[name][0].get<double>()));
    CHECK(figure.ci95({0, 1}).value().highest == Approx(expected[name][1].get<double>()));
  }
  CHECK_FALSE(jackknife({0.5, {NAN}}).ci95({0, 1}));
}

}  // namespace
}  // namespace editgauge::test
