#include <ATen/Parallel.h>

#include <latch>

#include "aten/gatherer.hpp"
#include "aten/layers.hpp"
#include "aten/morton.hpp"
#include "aten/replayer.hpp"
#include "aten/self_check.hpp"
#include "support/stages.hpp"
#include "tensors.hpp"

namespace editgauge::test {
namespace {

using aten::Tensors;

TEST_CASE("ranks take the GPUs that they see in turn, unless the config names one") {
  CHECK(aten::choose_device("auto", 4, 3).str() == "cuda:3");
  CHECK(aten::choose_device("cuda", 4, 5).str() == "cuda:1");
  CHECK(aten::choose_device("cuda", 1, 3).str() == "cuda:0");
  CHECK(aten::choose_device("cuda:2", 4, 3).str() == "cuda:2");
  CHECK(aten::choose_device("auto", 0, 3).str() == "cpu");
}

struct Batches {
  /// Asks for the numbers below `count` at once, while the device is busy. Gives what each caller got.
  std::vector<std::string> gather(std::size_t count) {
    aten::Gatherer<std::size_t, std::string> gatherer(thread, limit, [&](std::span<const std::size_t> inputs) {
      before_batch(inputs.size());
      sizes.push_back(inputs.size());
      std::vector<std::string> outputs;
      for (const std::size_t input : inputs) outputs.push_back(std::to_string(input));
      return outputs;
    });
    std::latch is_busy(1);
    const std::jthread blocker([&] {
      thread.run([&] {
        for (is_busy.count_down(); gatherer.waiting() < count;) std::this_thread::yield();
      });
    });
    is_busy.wait();
    std::vector<std::string> answers(count);
    in_parallel(count, static_cast<int>(count), [&](std::size_t i) {
      if (const std::string fault = error_of([&] { answers[i] = gatherer(i); }); answers[i].empty()) answers[i] = fault;
    });
    return answers;
  }

  Log log;
  aten::DeviceThread thread{1, 1};
  aten::BatchLimit limit{8, "images", [this](std::string_view text) { log.warn(text); }};
  std::function<void(std::size_t)> before_batch = [](std::size_t) {};
  std::vector<std::size_t> sizes;
};

void check_each_got_its_own(const std::vector<std::string>& answers) {
  for (std::size_t i = 0; i < answers.size(); ++i) CHECK(answers[i] == std::to_string(i));
}

TEST_CASE_FIXTURE(Batches, "requests that pile up go in batches of powers of two and a lone one does not wait") {
  check_each_got_its_own(gather(21));
  check_each_got_its_own(gather(1));
  CHECK(sizes == std::vector<std::size_t>{8, 8, 4, 1, 1});
  CHECK(log.warnings.empty());
}

TEST_CASE_FIXTURE(Batches, "a batch that runs out of memory is done again in smaller ones and they stay so") {
  before_batch = [](std::size_t size) {
    if (size > 2) run_out_of_memory();
  };
  check_each_got_its_own(gather(12));
  CHECK(sizes == std::vector<std::size_t>(6, 2));
  CHECK(log.warnings == Has("on 8 images, and now takes 4", "on 4 images, and now takes 2"));
}

TEST_CASE_FIXTURE(Batches, "when not even one item fits every caller is told and later ones are served") {
  before_batch = [](std::size_t) { run_out_of_memory(); };
  for (const std::string& answer : gather(4)) CHECK(answer == Has("too little free memory", "smaller model"));
  before_batch = [](std::size_t) {};
  check_each_got_its_own(gather(2));
}

TEST_CASE_FIXTURE(Batches, "another fault reaches the batch's callers without a backtrace and shrinks nothing") {
  before_batch = [](std::size_t) { TORCH_CHECK(false, "bad shape"); };
  for (const std::string& answer : gather(4)) CHECK(answer == "LibTorch: bad shape");
  CHECK(limit.largest() == 8);
}

TEST_CASE("enough runs are shared among the threads, and few or uneven ones stay whole") {
  aten::DeviceThread(3, 1).run([] {
    const aten::Operators plain;
    for (const auto& [rows, calls] : {std::pair(96, 12), {88, 1}, {100, 1}}) {
      const at::Tensor tokens = Noise()({rows, 5});
      std::atomic<int> made = 0;
      const at::Tensor found = aten::in_runs(plain, tokens, 8, [&](aten::Run run) {
        ++made;
        return aten::max_pool(run.of(tokens).mul_(2));
      });
      CHECK(made == calls);
      CHECK(found.equal(2 * Noise()({rows, 5}).view({-1, 4, 5}).amax(1)));
    }
  });
}

TEST_CASE("what one run throws on another thread reaches the caller as it is") {
  aten::DeviceThread(3, 1).run([] {
    const at::Tensor tokens = at::zeros({96});
    const auto work = [&](aten::Run run) { return run.first == 80 ? throw std::bad_alloc() : run.of(tokens); };
    CHECK_THROWS_AS(aten::in_runs(aten::Operators(), tokens, 8, work), std::bad_alloc);
  });
}

TEST_CASE("many threads form teams of at most eight that work at once") {
  CHECK(aten::Placement{.threads = 2}.plan("").images_at_once == 1);
  CHECK(aten::Placement{.threads = 64}.plan("").images_at_once == 8);
  const aten::Placement placement{.threads = 17};
  const auto thread = aten::DeviceThread::of(placement);
  std::latch all_have_begun(3);
  std::vector<int> sizes(3);
  in_parallel(3, 3, [&](std::size_t i) {
    sizes[i] = thread->run([&] { return all_have_begun.arrive_and_wait(), at::get_num_threads(); });
  });
  std::ranges::sort(sizes);
  CHECK(sizes == std::vector{5, 6, 6});
}

struct Recorder final : aten::Operators, std::enable_shared_from_this<Recorder> {
  [[nodiscard]] bool can_record() const override { return true; }
  [[nodiscard]] aten::Replay record(const std::function<Tensors()>& work) const override {
    ++recordings;
    return [self = shared_from_this(), replay = spoil(work)] { return ++self->replays, replay(); };
  }

  std::function<aten::Replay(const aten::Replay&)> spoil = [](const aten::Replay& work) { return work; };
  mutable int recordings = 0;
  mutable int replays = 0;
};

struct Doubling {
  float doubled(float value, std::int64_t length = 1) {
    return replayer({at::tensor({value}).repeat({length})})[0][0].item<float>();
  }

  Log log;
  std::shared_ptr<Recorder> device = std::make_shared<Recorder>();
  aten::Replayer replayer{{.operators = device, .warn = [this](std::string_view text) { log.warn(text); }},
                          [](const Tensors& inputs) { return Tensors{2 * inputs[0]}; }};
};

TEST_CASE_FIXTURE(Doubling, "shapes that recur are recorded once and then replayed on new inputs") {
  for (const float value : {1.0F, 2.0F, 3.0F, 4.0F}) CHECK(doubled(value) == 2 * value);
  CHECK(doubled(5, 3) == 10);
  CHECK(device->recordings == 1);
  CHECK(device->replays == 3);  // The first of them is the check.
  CHECK(replayer.bucket_for(3) == 4);
  CHECK(log.warnings.empty());
}

TEST_CASE_FIXTURE(Doubling, "a recording that is wrong or fails is never used and is warned of once") {
  SUBCASE("it ignores its inputs") {
    device->spoil = [](const aten::Replay& work) { return [results = work()] { return results; }; };
  }
  SUBCASE("it cannot be made") {
    device->spoil = [](const aten::Replay&) -> aten::Replay { TORCH_CHECK(false, "not permitted when capturing"); };
  }
  for (const float value : {1.0F, 2.0F, 3.0F, 4.0F}) CHECK(doubled(value) == 2 * value);
  CHECK(device->recordings == 1);
  CHECK(log.warnings == Has("CUDA graph failed its check"));
}

TEST_CASE_FIXTURE(Doubling, "inputs that overflow neither pass a recording nor fail it") {
  for (int turn = 0; turn < 3; ++turn) CHECK(std::isinf(doubled(3e38F)));
  CHECK(device->recordings == 0);
  CHECK(doubled(1) == 2);
  CHECK(device->recordings == 1);
  CHECK(log.warnings.empty());
}

TEST_CASE_FIXTURE(Doubling, "a model that runs out of memory frees the recordings of the others") {
  for (const float value : {1.0F, 2.0F, 3.0F}) doubled(value);
  const long holders = device.use_count();
  aten::BatchLimit(2, "images", [](std::string_view) {}).in_batches(2, [](std::size_t, std::size_t count) {
    if (count > 1) run_out_of_memory();
  });
  CHECK(device.use_count() == holders - 1);
  for (const float value : {4.0F, 5.0F}) CHECK(doubled(value) == 2 * value);
  CHECK(device->recordings == 2);
}

TEST_CASE("a race goes to a way that agrees with the plain one and is clearly faster") {
  Log log;
  double clock = 0;
  aten::Race race([&](const auto& run) { return run(), clock; }, [&](std::string_view text) { log.warn(text); });
  const auto way = [&](const char* name, float result, double seconds) {
    return aten::Race::Way{name, [&clock, result, seconds] { return clock = seconds, Tensors{at::tensor({result})}; }};
  };
  const auto winner = [&](const char* shape, const std::vector<aten::Race::Way>& ways) {
    return race.winner(shape, [&] { return ways; });
  };
  const aten::Race::Way plain = way("plain", 1, 10);
  CHECK(winner("a", {plain, way("fast", 1, 5), way("barely faster", 1, 4.9)}) == 1);
  CHECK(winner("a", {plain}) == 1);
  CHECK(winner("b", {plain, way("slow", 1, 9.5)}) == 0);
  CHECK(winner("c", {way("plain", NAN, 10), way("fast", 1, 1)}) == 0);
  CHECK(winner("c", {plain, way("fast", 1, 1)}) == 1);
  CHECK(log.warnings.empty());

  const aten::Race::Way broken{"broken", []() -> Tensors { throw Error("no compiler"); }};
  for (const char* shape : {"d", "e"})
    CHECK(winner(shape, {plain, way("wrong", 1.01F, 1), way("NaN", NAN, 1), broken}) == 0);
  CHECK(log.warnings == Has("wrong failed its check", "NaN failed", "broken failed", "no compiler"));
  CHECK(std::ranges::count(log.warnings, '\n') == 3);
}

}  // namespace
}  // namespace editgauge::test
