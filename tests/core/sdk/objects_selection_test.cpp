#include <algorithm>
#include <numeric>
#include <random>

#include "api/names.hpp"
#include "helpers.hpp"
#include "property.hpp"
#include "search/plan.hpp"
#include "search/propose.hpp"
#include "search/refinement.hpp"

namespace editgauge::test {
namespace {

using namespace objects;
using Texts = std::vector<std::string>;

const cv::Size image(200, 100);
const cv::Rect everything({}, image);

Patch patch_of(const cv::Rect& box) { return box.empty() ? Patch() : Patch(Mask(cv::Mat1b(box.size(), 1)), box.tl()); }

RawCandidate block(const cv::Rect& box, double score = 0.9, double stability = 1, bool holds_its_click = true) {
  return {PackedMask::of(patch_of(box)), score, stability, holds_its_click};
}

Patch any_patch(cv::Size within) {
  cv::Mat1b pixels(any_of(1, within.height + 1), any_of(1, within.width + 1));
  cv::RNG(any_of(1U, 1000U)).fill(pixels, cv::RNG::UNIFORM, 0, any_of(1, 9));
  return Patch(Mask(pixels), {any_of(0, within.width - pixels.cols + 1), any_of(0, within.height - pixels.rows + 1)});
}

/// Queries with the answers that a test has made up.
struct Script {
  void add(Query query, std::vector<RawCandidate> found) {
    if (query.tile.empty()) query.tile = everything;
    queries.push_back(std::move(query));
    answers.push_back(std::move(found));
  }

  [[nodiscard]] Selection select() const {
    const Oracle oracle{[&](const Query& query) { return answers[static_cast<std::size_t>(&query - queries.data())]; },
                        2};
    Selection selection = propose(search, image, queries, oracle);
    add_flags(selection, search);
    return selection;
  }

  /// Of every candidate, query by query.
  [[nodiscard]] Texts fates() const {
    Texts names;
    for (const std::vector<Verdict>& verdicts : select().verdicts) {
      for (const Verdict& verdict : verdicts) names.push_back(name_of(verdict.fate));
    }
    return names;
  }

  Search search;
  std::vector<Query> queries;
  std::vector<std::vector<RawCandidate>> answers;
};

Script any_script() {
  Script script{.search = {.gates = {.min_area = 20, .max_area = 900}}};
  for (int queries = any_of(1, 6); queries > 0; --queries) {
    const cv::Rect tile = std::array{everything, cv::Rect(0, 0, 70, 70), cv::Rect(20, 10, 70, 70)}.at(any_of(0U, 3U));
    std::vector<RawCandidate> answers;
    for (int count = any_of(0, 25); count > 0; --count) {
      // Coarse, so that there are many ties and many overlaps.
      const cv::Rect box(8 * any_of(0, 7), 8 * any_of(0, 5), 8 * any_of(0, 6), 8 * any_of(1, 6));
      answers.push_back(block(box & tile, any_of(1, 5) / 8.0, any_of(8, 12) / 11.0, any_of(0, 9) > 0));
    }
    script.add({.source = static_cast<Source>(any_of(0, 3)), .tile = tile, .label = any_of(0, 3) > 0 ? "a" : "b"},
               answers);
  }
  return script;
}

TEST_CASE("a patch is encoded, packed and compared as its whole mask is") {
  check_property([] {
    const cv::Size size(any_of(1, 9), any_of(1, 9));
    const Patch first = any_patch(size);
    const Patch second = any_patch(size);
    RC_ASSERT(encode(first, size).counts == encode(first.whole(size)).counts);
    RC_ASSERT(iou(decode(encode(first, size)), first.whole(size)) == 1);
    RC_ASSERT(iou(PackedMask::of(first).unpacked().whole(size), first.whole(size)) == 1);
    RC_ASSERT(shared_area(first, second) == cv::countNonZero(first.whole(size).pixels() & second.whole(size).pixels()));
  });
  CHECK(error_of([] { encode(patch_of({8, 0, 3, 3}), {10, 10}); }) == Has("reaches past"));
}

TEST_CASE("a neighbourhood finds just the rectangles that meet a region") {
  check_property([] {
    const auto any_box = [] { return cv::Rect(any_of(0, 150), any_of(0, 150), any_of(1, 90), any_of(1, 90)); };
    const cv::Rect region = any_box();
    Neighbourhood neighbourhood;
    std::vector<std::size_t> expected;
    for (std::size_t i = 0; i < 20; ++i) {
      const cv::Rect box = any_box();
      neighbourhood.add(box);
      if (!(box & region).empty()) expected.push_back(i);
    }
    RC_ASSERT(neighbourhood.meeting(region) == expected);
  });
}

TEST_CASE_FIXTURE(Script, "each gate takes what is past its bound, and lets the bound itself through") {
  search.gates = {.min_area = 5, .max_area = 650};
  SUBCASE("area") {
    add({}, {block({}), block({0, 0, 2, 2}), block({10, 0, 5, 1}), block({20, 0, 26, 25}), block({50, 0, 31, 21})});
    CHECK(fates() == Texts{"empty", "area", "proposal", "proposal", "area"});
  }
  SUBCASE("text is held to its score alone") {
    add({.source = Source::text}, {block({0, 0, 5, 5}, 0.199), block({10, 0, 5, 5}, 0.2, 0.1, false)});
    CHECK(fates() == Texts{"text_score", "proposal"});
  }
  SUBCASE("points are held to stability and their click") {
    add({}, {block({0, 0, 5, 5}, 0.9, 0.829), block({10, 0, 5, 5}, -0.01, 0.83), block({20, 0, 5, 5}, 0.9, 1, false)});
    CHECK(fates() == Texts{"stability", "proposal", "misses_click"});
    search.gates.point_score = 0.9;
    CHECK(fates() == Texts{"stability", "point_score", "misses_click"});
  }
  SUBCASE("only the tile's edges that lie inside the image") {
    add({.tile = {150, 0, 50, 50}},
        {block({150, 10, 5, 5}), block({151, 20, 5, 5}), block({195, 0, 5, 5}), block({170, 45, 5, 5})});
    CHECK(fates() == Texts{"tile_edge", "proposal", "proposal", "tile_edge"});
  }
}

TEST_CASE("masks are duplicates from an IoU of 0.52, or from 87% inside one that is at most 2.2 times as big") {
  const auto are_one = [](int start, int length, int other_start, int other_length) {
    return are_duplicates(patch_of({start, 0, length, 1}), patch_of({other_start, 0, other_length, 1}), {});
  };
  CHECK(are_one(0, 76, 24, 76));
  CHECK_FALSE(are_one(0, 75, 24, 76));
  CHECK(are_one(0, 100, 13, 220));
  CHECK(are_one(13, 220, 0, 100));
  CHECK_FALSE(are_one(0, 100, 14, 220));
  CHECK_FALSE(are_one(0, 100, 0, 221));
}

TEST_CASE_FIXTURE(Script, "text ranks before points, a small tile before a large one, and then the score") {
  const cv::Rect box(10, 10, 20, 20);
  const cv::Rect small(0, 0, 50, 50);
  const auto winner = [&] { return select().proposals.at(0).place; };
  add({}, {block(box, 0.8), block(box, 0.9)});
  CHECK(winner() == Place{0, 1});
  add({.tile = small}, {block(box, 0.3)});
  CHECK(winner() == Place{1, 0});
  add({.source = Source::text}, {block(box, 0.25)});
  CHECK(winner() == Place{2, 0});
  CHECK(select().verdicts[0][0].absorbed_by == Place{2, 0});
  add({.label = "another"}, {block(box)});
  CHECK(fates() == Texts{"absorbed", "absorbed", "absorbed", "proposal", "proposal"});
}

TEST_CASE_FIXTURE(Script, "flags tell of points, of nesting and of what no parent holds") {
  add({.source = Source::text},
      {block({0, 0, 40, 40}, 0.9), block({85, 50, 100, 1}, 0.8), block({84, 60, 100, 1}, 0.7)});
  add({}, {block({5, 5, 10, 10})});
  const auto flags = [&](std::size_t i) { return select().proposals.at(i).flags; };
  CHECK(flags(0).empty());
  CHECK(flags(3) == Texts{"point_semantics_unverified", "inside_larger_same_label_proposal"});

  search.parents = {"ear"};
  search.gates.max_area = 2000;
  add({.source = Source::text, .label = "ear", .is_parent = true},
      {block({100, 0, 100, 100}), block({0, 0, 50, 50}, 0.1)});
  CHECK(select().parents.size() == 1);
  CHECK(flags(0) == Texts{"outside_whole_object_proposals"});
  CHECK(flags(1).empty());
  CHECK(flags(2) == Texts{"outside_whole_object_proposals"});
}

TEST_CASE("every raw candidate ends at a gate, in a merge or as a proposal") {
  check_property(
      [] {
        const Script script = any_script();
        const Selection selection = script.select();
        std::size_t proposals = 0;
        for (std::size_t query = 0; query < script.queries.size(); ++query) {
          RC_ASSERT(selection.verdicts[query].size() == script.answers[query].size());
          for (std::size_t answer = 0; const auto& [fate, absorbed_by] : selection.verdicts[query]) {
            const Place place{query, answer++};
            proposals += fate == Fate::proposal ? 1 : 0;
            if (fate < Fate::absorbed) continue;
            const auto keeper =
                std::ranges::find(selection.proposals, fate == Fate::absorbed ? absorbed_by : place, &Found::place);
            RC_ASSERT(keeper != selection.proposals.end());
            RC_ASSERT(keeper->label == script.queries[query].label);
            RC_ASSERT(are_duplicates(keeper->mask, script.answers[query][place.answer].mask.unpacked(), {}));
          }
        }
        RC_ASSERT(proposals == selection.proposals.size());
        for (const Found& first : selection.proposals) {
          for (const Found& second : selection.proposals)
            RC_ASSERT(&first == &second || first.label != second.label || !are_duplicates(first.mask, second.mask, {}));
        }
      },
      100);
}

TEST_CASE("the order of the requests and of their answers does not change the proposals") {
  const auto proposals_of = [](const Script& script) {
    Json all = Json::array();
    for (const Found& found : script.select().proposals)
      all.push_back({found.label, encode(found.mask, image).counts, found.score, to_json(found.tile), found.flags});
    return all.dump();
  };
  check_property(
      [&] {
        const Script script = any_script();
        std::mt19937 random(any_of(0U, 1000U));
        std::vector<std::size_t> order(script.queries.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, random);
        Script shuffled{.search = script.search};
        for (const std::size_t i : order) {
          shuffled.add(script.queries[i], script.answers[i]);
          std::ranges::shuffle(shuffled.answers.back(), random);
        }
        RC_ASSERT(proposals_of(shuffled) == proposals_of(script));
      },
      100);
}

/// The first proposal is 20x20, and gets the scripted answers.
struct CloseUp {
  [[nodiscard]] Found refined(const std::vector<RawCandidate>& answers) {
    std::vector<Found> proposals;
    for (const cv::Rect& box : boxes) proposals.push_back({.mask = patch_of(box)});
    const Oracle oracle{[&](const Query& query) {
      if (!boxes[0].contains(cv::Point(cvFloor(query.clicks[0].point.x), cvFloor(query.clicks[0].point.y))))
        return std::vector<RawCandidate>();
      asked = query.json();
      return answers;
    }};
    refine(proposals, search, image, oracle);
    return proposals[0];
  }

  Search search;
  std::vector<cv::Rect> boxes{{90, 40, 20, 20}, {120, 45, 11, 11}};
  Json asked;
};

TEST_CASE_FIXTURE(CloseUp,
                  "a close-up has the deepest pixel, and the centres of the three nearest neighbours that are apart") {
  boxes.insert(boxes.end(), {{45, 0, 5, 5}, {97, 70, 5, 5}, {92, 42, 5, 5}, {80, 47, 5, 5}, {170, 47, 5, 5}});
  CHECK(refined({}).refinement == "empty");
  CHECK(asked == Json::parse(R"({"tile": [40, 0, 120, 100],
                                 "clicks": [[99, 49, true], [82, 49, false], [99, 72, false], [125, 50, false]]})"));
}

TEST_CASE_FIXTURE(CloseUp, "a refined mask wins only within every bound") {
  const auto outcome = [&](const RawCandidate& answer) { return refined({answer}).refinement; };
  CHECK(outcome(block({90, 40, 20, 21}, 0.7, 0.82)) == "refined");
  CHECK(outcome(block({90, 40, 20, 21}, 0.699)) == "score");
  CHECK(outcome(block({90, 40, 20, 21}, 0.9, 0.819)) == "stability");
  CHECK(outcome(block({90, 40, 20, 10})) == "refined");
  CHECK(outcome(block({97, 40, 20, 20})) == "iou");
  CHECK(outcome(block({90, 40, 20, 33})) == "refined");
  CHECK(outcome(block({90, 40, 20, 34})) == "area_ratio");
  CHECK(outcome(block({90, 40, 20, 21}, 0.9, 1, false)) == "misses_click");

  CHECK(refined({block({90, 40, 20, 34})}).mask.area() == 400);
  CHECK(refined({block({90, 40, 20, 34}), block({90, 40, 20, 22}, 0.8), block({90, 40, 20, 21}, 0.7)}).mask.area() ==
        440);

  search.refining.crop = 30;
  boxes = {{90, 40, 20, 20}, {111, 45, 3, 3}, {90, 48, 20, 20}};
  CHECK(outcome(block({85, 40, 25, 20})) == "tile_edge");
  CHECK(outcome(block({90, 44, 20, 20})) == "duplicate");
}

TEST_CASE_FIXTURE(CloseUp, "a proposal with no neighbour to trust is left as it is, and flagged") {
  boxes = {{90, 40, 20, 20}, {80, 30, 60, 60}, {180, 0, 5, 5}};
  const Found alone = refined({block({90, 40, 20, 21})});
  CHECK(asked.is_null());
  CHECK(alone.mask.area() == 400);
  CHECK(alone.flags == Texts{"refinement_no_trusted_neighbour"});
}

TEST_CASE_FIXTURE(CloseUp, "more close-ups than the budget has are refused before any is asked for") {
  search.budget.refinements = 1;
  CHECK(error_of([&] { std::ignore = refined({}); }) == Has("2 refinements where budget.refinements is 1"));
  CHECK(asked.is_null());
}

}  // namespace
}  // namespace editgauge::test
