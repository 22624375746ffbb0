#include "../../../plugins/pipes/tokens/transport.hpp"
#include "property.hpp"
#include "shell.hpp"
#include "suite_values.hpp"

namespace editgauge::test {
namespace {

TEST_CASE_FIXTURE(SuiteValues, "the least transport cost is POT's where many plans tie") {
  REQUIRE(expected["transports"].size() == 5);
  for (const Json& problem : expected["transports"]) {
    cv::Mat1d costs;
    for (const Json& row : problem["costs"])
      costs.push_back(cv::Mat1d(cv::Mat1d(row.get<std::vector<double>>(), true).t()));
    CHECK(tokens::least_transport_cost(costs) ==
          doctest::Approx(problem["value"].get<double>()).epsilon(tolerance::arithmetic));
  }
}

TEST_CASE("between points on a line the least transport cost is that of keeping their order") {
  check_property([] {
    std::array<std::vector<int>, 2> points;
    for (std::vector<int>& some : points) {
      some.resize(any_of<std::size_t>(1, 20));
      for (int& point : some) point = any_of(0, 30);
    }
    auto& [from, to] = points;
    cv::Mat1d costs(static_cast<int>(from.size()), static_cast<int>(to.size()));
    for (std::size_t i = 0; double& cost : costs) cost = std::pow(from[i / to.size()] - to[i % to.size()], 2), ++i;
    for (std::vector<int>& some : points) std::ranges::sort(some);
    double in_order = 0;
    for (std::size_t i = 0; i < costs.total(); ++i) in_order += std::pow(from[i / to.size()] - to[i / from.size()], 2);
    RC_ASSERT(std::abs(tokens::least_transport_cost(costs) - in_order / static_cast<double>(costs.total())) < 1e-9);
  });
}

constexpr const char* with_fakes = "init_config: {backend: fake, sam: {backend: fake}}";

TEST_CASE_FIXTURE(SuiteValues, "three pipes that use SAM encode each image with it once") {
  const Scorer scorer(fmt::format(
      "{0}, sam_dino_cls_sim: {{pipe_name: dino-v3-pipe, {1}}}, sam_clip_cls_sim: {{pipe_name: clip-pipe, {1}}}",
      fake_iou, with_fakes));
  for (const Score& score : scorer.all(sample)) CHECK(null_of(score) == "scored");
  CHECK(scorer.pipeline.models().images_encoded() == 2);
  CHECK(scorer.pipeline.models().images_embedded() == 4);  // Two objects in each image, and one fake for both pipes.
}

TEST_CASE("an object is cut out where edited_coords has it") {
  const Scorer scorer(fmt::format(
      "sam_dino_cls_sim: {{pipe_name: dino-v3-pipe, runtime_params: {{bg_color: [0, 0, 0]}}, {}}}", with_fakes));
  Sample sample =
      sample_of(picture({99, 60}, {{0, 0, 10, 10}}), picture({99, 60}, {{50, 20, 20, 20}}), {{0, 0, 10, 10}});
  CHECK(value_of(scorer(sample)) == doctest::Approx(0.5));  // (1, 1, 1, 1) against (0, 0, 0, 1)
  sample.edited_boxes = {{50, 20, 70, 40}};
  CHECK(value_of(scorer(sample)) == doctest::Approx(1));
}

TEST_CASE_FIXTURE(SuiteValues, "a scope that fills no patch has no value") {
  sample.boxes = {{0, 0, 5, 5}};
  for (const char* entry : {"emd: {pipe_name: clip-pipe", "dinov3_structure_similarity: {pipe_name: dino-v3-pipe"})
    CHECK(null_of(Scorer(fmt::format("{}, scope: edit_area, {}}}", entry, with_fakes))(sample)) ==
          Has("not_applicable", "patch"));
}

TEST_CASE("a metric that cuts objects out stops the run if no SAM is named or its colour is none") {
  CHECK(error_of([] { Scorer("sam_clip_cls_sim: {pipe_name: clip-pipe, init_config: {backend: fake}}"); }) ==
        Has("init_config.sam.model_path"));
  CHECK(error_of([] {
          Scorer(fmt::format("sam_clip_cls_sim: {{pipe_name: clip-pipe, runtime_params: {{bg_color: [1]}}, {}}}",
                             with_fakes));
        }) == Has("three numbers"));
}

TEST_CASE_FIXTURE(Shell, "the suites' pipes keep the contract") {
  for (const char* pipe : {"ssim-pipe", "dino-v3-pipe", "clip-pipe", "lpips-pipe"}) {
    const Outcome outcome = editgauge(fmt::format("pipes {} --verify", pipe));
    CHECK_MESSAGE(outcome.status == 0, outcome.out, outcome.errors);
  }
}

}  // namespace
}  // namespace editgauge::test
