#include <editgauge/shared_cache.hpp>
#include <future>

#include "helpers.hpp"
#include "support/stages.hpp"

namespace editgauge::test {
namespace {

using namespace std::chrono_literals;

struct TenBytes {
  [[nodiscard]] static std::size_t bytes() { return 10; }
};

TEST_CASE("a fast producer never runs far ahead of a slow consumer") {
  std::atomic<int> produced = 0;
  int consumed = 0;
  int most_alive = 0;
  std::size_t sum = 0;
  const auto produce = [&](std::size_t index) {
    ++produced;
    return index;
  };
  run_stages(100, {.producers = 3, .consumers = 1}, produce, [&](std::size_t index) {
    std::this_thread::sleep_for(200us);
    most_alive = std::max(most_alive, produced - consumed++);
    sum += index;
  });
  CHECK(sum == 4950);
  CHECK(most_alive <= 3 + 2);
}

TEST_CASE("an exception in either stage stops the work and reaches the caller") {
  std::atomic<int> calls = 0;
  const auto pass = [](std::size_t index) { return index; };
  const auto fail_at_five = [&](std::size_t index) {
    ++calls;
    if (index >= 5) throw Error("the disk is full");
    return index;
  };
  CHECK(error_of([&] { run_stages(1'000'000, {2, 2}, fail_at_five, pass); }) == "the disk is full");
  CHECK(error_of([&] { run_stages(1'000'000, {2, 2}, pass, fail_at_five); }) == "the disk is full");
  CHECK(calls <= 2 * (5 + 2));
}

TEST_CASE("a full cache drops what was used longest ago") {
  SharedCache<TenBytes> cache(25);
  std::string computed;
  for (const char key : std::string_view("abacab")) {
    cache.get({key}, [&] {
      computed += key;
      return std::make_shared<TenBytes>();
    });
  }
  CHECK(computed == "abcb");
}

TEST_CASE("threads that ask for one key share one computation") {
  SharedCache<TenBytes> cache(100);
  std::atomic<int> computations = 0;
  const auto ask = [&] {
    return cache.get("key", [&] {
      ++computations;
      std::this_thread::sleep_for(50ms);
      return std::make_shared<TenBytes>();
    });
  };
  auto other = std::async(std::launch::async, ask);
  const auto mine = ask();
  CHECK(other.get() == mine);
  CHECK(computations == 1);
}

TEST_CASE("a failed computation is not kept") {
  SharedCache<TenBytes> cache(100);
  CHECK(error_of([&] { cache.get("key", []() -> std::shared_ptr<TenBytes> { throw Error("out of memory"); }); }) ==
        "out of memory");
  CHECK(cache.get("key", [] { return std::make_shared<TenBytes>(); }) != nullptr);
}

}  // namespace
}  // namespace editgauge::test
