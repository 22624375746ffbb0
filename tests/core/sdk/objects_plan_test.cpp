#include <editgauge/object_finder.hpp>

#include "config/bind.hpp"
#include "config/yaml.hpp"
#include "helpers.hpp"
#include "property.hpp"
#include "search/plan.hpp"

namespace editgauge::test {
namespace {

using namespace objects;

Search search_of(const std::string& yaml) {
  const Setting setting(parse_yaml(yaml, {"search.yaml", "/"}));
  return read_search(bind_options(search_options(), {&setting, 1}));
}

std::string warnings_of(const std::string& yaml, cv::Size image) {
  std::string lines;
  for (const std::string& warning : Plan(search_of(yaml), image).warnings) lines += warning + '\n';
  return lines;
}

TEST_CASE("tile origins are the strides that fit, and one against the far edge if a strip is left") {
  CHECK(tile_origins(960, 200, 60) == std::vector{0, 140, 280, 420, 560, 700, 760});
  CHECK(tile_origins(480, 200, 60) == std::vector{0, 140, 280});
  CHECK(tile_origins(200, 200, 60) == std::vector{0});
  CHECK(tile_origins(150, 200, 60) == std::vector{0});
  CHECK(Tiling({150, 201}, 200, 60).tiles() == std::vector<cv::Rect>{{0, 0, 150, 200}, {0, 1, 150, 200}});
}

TEST_CASE("tiles cover every pixel, and none outside the image") {
  check_property([] {
    const cv::Size image(any_of(1, 120), any_of(1, 120));
    const int side = any_of(1, 140);
    const cv::Mat1b covered(image, 0);
    for (const cv::Rect& tile : Tiling(image, side, any_of(0, side)).tiles()) {
      RC_ASSERT((tile & cv::Rect({}, image)) == tile);
      covered(tile).setTo(1);
    }
    RC_ASSERT(cv::countNonZero(covered) == image.area());
  });
}

TEST_CASE("an object smaller than the overlap lies whole in some tile, clear of its inner edges") {
  check_property([] {
    const cv::Size image(any_of(1, 300), any_of(1, 300));
    const int side = any_of(3, 120);
    const int overlap = any_of(2, side);
    const cv::Rect object =
        cv::Rect(any_of(0, image.width), any_of(0, image.height), any_of(1, overlap), any_of(1, overlap)) &
        cv::Rect({}, image);
    const auto holds_it = [&](const cv::Rect& tile) {
      return (object & tile) == object && !is_cut_off(object, tile, image);
    };
    RC_ASSERT(std::ranges::any_of(Tiling(image, side, overlap).tiles(), holds_it));
  });
}

TEST_CASE("a grid has the points that lie half a spacing in and then every spacing") {
  CHECK(points_along(200, 6) == 33);
  check_property([] {
    const int side = any_of(1, 300);
    const int spacing = any_of(1, 700);
    int inside = 0;
    while ((inside + 0.5) * spacing < side) ++inside;
    RC_ASSERT(points_along(side, spacing) == inside);
  });
}

TEST_CASE("a plan has as many requests as it counts") {
  check_property(
      [] {
        Search search{.parents = std::vector<std::string>(any_of(0U, 3U), "whole")};
        for (int passes = any_of(1, 4); passes > 0; --passes) {
          search.passes.push_back({.tile = any_of(20, 90),
                                   .overlap = any_of(0, 15),
                                   .grid = any_of(0, 2) == 0 ? std::nullopt : std::optional(any_of(1, 9)),
                                   .prompts = std::vector<std::string>(any_of(0U, 3U), "part")});
        }
        const Plan plan(search, {any_of(1, 200), any_of(1, 200)});
        RC_ASSERT(plan.cost().requests == std::ssize(plan.queries()));
      },
      100);
}

TEST_CASE("an object size alone gives the passes and the area range, and no warning") {
  const Search search = search_of("object_size: 20");
  CHECK(search.gates.min_area == 50);
  CHECK(search.gates.max_area == 800);
  const Plan plan(search, {500, 400});
  REQUIRE(plan.passes.size() == 1);
  CHECK(plan.passes[0].pass.tile == 120);
  CHECK(plan.passes[0].pass.overlap == 40);
  CHECK(plan.passes[0].pass.grid == 10);
  CHECK_FALSE(Plan(search, {120, 90}).passes[0].pass.tile.has_value());
  CHECK(Plan(search_of("{}"), {640, 480}).cost().points == 16 * 12);
  check_property([] {
    const Search sized{.object_size = any_of(10, 3000) / 10.0};
    RC_ASSERT(Plan(sized, {any_of(300, 2000), any_of(300, 2000)}).warnings.empty());
  });
}

TEST_CASE("a plan warns of passes that would miss objects of the stated size") {
  CHECK(warnings_of("{object_size: 20, passes: [{tile: 120, overlap: 21, grid: 20}]}", {500, 400}).empty());
  CHECK(warnings_of("{object_size: 20, passes: [{tile: 121, overlap: 21, grid: 20}]}", {500, 400}) ==
        Has("passes[0]", "under a sixth"));
  CHECK(warnings_of("{object_size: 20, passes: [{grid: 10}]}", {500, 400}) == Has("tile of 500", "tiles of 120"));
  CHECK(warnings_of("{object_size: 20, passes: [{tile: 120, overlap: 20, grid: 21}]}", {500, 400}) ==
        Has("whole in no tile", "between the grid's points"));
  CHECK(warnings_of("passes: [{grid: 100}]", {500, 50}) == Has("no point"));
}

TEST_CASE("a refusal names every cap that is exceeded, and no other") {
  CHECK_NOTHROW(require_budget({1, 2, 3, 4}, {1, 2, 3, 4}));
  const std::string reason = error_of([] { require_budget({2, 2, 9, 4}, {1, 2, 3, 4}); });
  CHECK(reason == Has("2 requests where budget.requests is 1", "9 candidates where budget.candidates is 3"));
  CHECK(reason.find("points") == std::string::npos);
}

TEST_CASE("a search that cannot be made says why") {
  const auto fault_in = [](const char* yaml) { return error_of([&] { search_of(yaml); }); };
  CHECK(fault_in("passes: [{grid: 4}, {tile: 50, overlap: 5}]") == Has("passes[1] asks nothing"));
  CHECK(fault_in("passes: [{tile: 50, overlap: 50, grid: 4}]") == Has("overlap smaller than the tile"));
  CHECK(fault_in("passes: [{tile: 50, grid: 4}]") == Has("both tile and overlap"));
  CHECK(fault_in("passes: [{grid: 0}]") == Has("search.yaml:1", "passes[0].grid", "from 1"));
  CHECK(fault_in("parents: [' ']") == Has("parents is empty"));
  CHECK(fault_in("{object_size: 10, gates: {min_area: 300}}") == Has("no area is from 300 to 200"));
}

}  // namespace
}  // namespace editgauge::test
