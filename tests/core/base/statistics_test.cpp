#include "helpers.hpp"
#include "statistics/significance.hpp"

namespace editgauge::test {
namespace {

TEST_CASE("means and medians and intervals equal SciPy's with and without clusters") {
  const Json values = read_json(data_file("values.json"));
  REQUIRE_FALSE(values.at("intervals").empty());
  for (const Json& expected : values["intervals"]) {
    std::vector<Observation> observations;
    for (const Json& value : expected["values"]) {
      observations.push_back({value.get<double>(), observations.size() / expected["cluster_size"].get<std::size_t>()});
    }
    const Estimate found = estimate(observations).value();
    const auto near = [](const Json& value) {
      return doctest::Approx(value.get<double>()).epsilon(tolerance::statistics);
    };
    CHECK(found.mean == near(expected["mean"]));
    CHECK(found.median == near(expected["median"]));
    CHECK(found.ci95.value().lowest == near(expected["ci95"][0]));
    CHECK(found.ci95.value().highest == near(expected["ci95"][1]));
  }
}

TEST_CASE("Holm's correction multiplies by the number of tests that are left and keeps their order") {
  CHECK(adjust_for_several(std::vector{0.25, 0.0625, 0.75, 0.0703125}) == std::vector{0.5, 0.25, 0.75, 0.25});
  CHECK(adjust_for_several(std::vector{0.75, 0.625}) == std::vector{1.0, 1.0});
}

TEST_CASE("nothing has no mean and one cluster has no interval") {
  CHECK_FALSE(estimate({}));
  const Estimate one_cluster = estimate(std::vector<Observation>{{1, 7}, {9, 7}, {2, 7}}).value();
  CHECK(one_cluster.median == 2);
  CHECK_FALSE(one_cluster.ci95);
}

}  // namespace
}  // namespace editgauge::test
