#include <editgauge/evaluator.hpp>

#include "process/worker.hpp"
#include "sam2/model_config.hpp"
#include "sam2/segmenter.hpp"
#include "sam2/tensor_names.hpp"
#include "support/stages.hpp"
#include "tensors.hpp"

namespace editgauge::test {
namespace {

using aten::Placement;
using aten::Tensors;

/// The CPU with a GPU's ways: a replay overwrites its last results, and memory can run out.
struct PretendGpu final : aten::Operators {
  [[nodiscard]] bool can_record() const override { return true; }
  [[nodiscard]] aten::Replay record(const std::function<Tensors()>& work) const override {
    return [this, work, results = work()] {
      for (std::size_t i = 0; const at::Tensor& fresh : work()) results[i++].copy_(fresh);
      ++replays;
      return results;
    };
  }
  [[nodiscard]] at::Tensor empty(at::IntArrayRef sizes, const at::Tensor& like) const override {
    if (sizes.size() == 4) largest_batch = std::max(largest_batch, sizes[0]);
    if ((sizes.size() == 4 && sizes[0] > most_images) || (sizes.size() == 3 && sizes[0] > most_prompts))
      run_out_of_memory();
    return Operators::empty(sizes, like);
  }

  std::int64_t most_images = 8;
  std::int64_t most_prompts = 64;
  mutable std::int64_t largest_batch = 0;
  mutable int replays = 0;
};

struct Miniature {
  /// With the placement that `choose` gives on the device's thread.
  explicit Miniature(const std::function<Placement()>& choose, int threads = 2)
      : thread(std::make_shared<aten::DeviceThread>(threads, 1)) {
    const ModelRequest request{.checkpoint = Checkpoint(data_file("miniature/model.safetensors")),
                               .hub_config = data_file("miniature/config.json"),
                               .options = Options(Json{{"model_cfg", nullptr}})};
    model = thread->run([&] {
      const aten::Weights weights(*request.checkpoint, sam2::naming_of(*request.checkpoint), choose());
      return std::make_unique<sam2::Sam2Segmenter>(weights, sam2::identify(request, *request.checkpoint, weights),
                                                   thread);
    });
  }

  /// Twelve images of different sizes, each with its own number of boxes and a click, asked for all at once.
  [[nodiscard]] std::vector<std::vector<Segmentation>> segment_many(int callers) const {
    const Image scene = read_image(data_file("images/scene.png"));
    std::vector<std::shared_ptr<const Embedding>> embeddings(12);
    in_parallel(embeddings.size(), callers, [&](std::size_t i) {
      embeddings[i] = model->encode(Image::from_rgb(scene.rgb().colRange(3 * static_cast<int>(i), scene.size().width)));
    });
    std::vector<std::vector<Segmentation>> answers;
    for (const auto& embedding : embeddings) {
      std::vector<Prompt> prompts{{.clicks = {{{60, 50}}}}};
      for (double shift = 0; prompts.size() < 4 + answers.size() % 3; shift += 9)
        prompts.push_back({.box = Box{shift, 10, 100, 90}});
      answers.push_back(model->segment(*embedding, prompts));
    }
    return answers;
  }

  std::shared_ptr<aten::DeviceThread> thread;
  std::unique_ptr<sam2::Sam2Segmenter> model;
};

double worst_difference(const Miniature& first, const Miniature& second) {
  const auto found = first.segment_many(12);
  const auto expected = second.segment_many(1);
  double worst = 0;
  for (std::size_t image = 0; image < expected.size(); ++image) {
    for (std::size_t prompt = 0; prompt < expected[image].size(); ++prompt) {
      for (std::size_t k = 0; k < 3; ++k) {
        const Candidate& one = found[image].at(prompt).candidates.at(k);
        const Candidate& other = expected[image][prompt].candidates.at(k);
        REQUIRE(cv::checkRange(one.logits - other.logits));  // cv::norm passes over a NaN.
        worst = tolerance::worse(worst, cv::norm(one.logits, other.logits, cv::NORM_INF));
        worst = tolerance::worse(worst, std::abs(one.score - other.score));
      }
    }
  }
  return worst;
}

TEST_CASE("gathered and padded and replayed batches give what single plain calls give") {
  Log log;
  const auto device = std::make_shared<PretendGpu>();
  SUBCASE("with memory to spare") {}
  SUBCASE("with too little") { device->most_images = 1, device->most_prompts = 2; }

  const Miniature batched([&] {
    return Placement{.images_a_batch = 4, .prompts_a_batch = 64, .operators = device, .warn = test_placement(log).warn};
  });
  CHECK(worst_difference(batched, Miniature([] { return Placement(); })) < tolerance::logits);
  CHECK(device->largest_batch > 1);
  CHECK(device->replays > 10);
  CHECK((log.warnings == Has("images, and now takes 1", "prompts, and now takes 2")) == (device->most_images == 1));
  CHECK_FALSE(log.warnings == Has("failed its check"));
}

TEST_CASE("the device's fast paths give what the CPU's plain path gives") {
  become_worker();
  Log log;
  const Miniature fast([&] { return aten::with_fast_paths(test_placement(log)); });
  CHECK(worst_difference(fast, Miniature([] { return Placement(); })) < tolerance::logits);
  CHECK(log.warnings.empty());
}

TEST_CASE("the CPU's kernels give the same bits on any number of threads") {
  using enum aten::cpu::Factors;
  for (const auto factors : {fp32, bf16, int16, int8}) {
    const auto fast = [&] { return aten::with_fast_paths({.factors = factors}); };
    for (const int threads : {2, 3}) CHECK(worst_difference(Miniature(fast, 1), Miniature(fast, threads)) == 0);
  }
}

TEST_CASE("an overflow in fp16 is a failure that names the cure") {
  struct Amplifier final : aten::Operators {
    [[nodiscard]] at::Tensor pack(const at::Tensor& weight) const override { return 200 * weight; }
  };
  Log log;
  const auto answer_in = [&](const char* precision) {
    const Miniature loud([&] {
      Placement placement = test_placement(log, precision);
      placement.operators = std::make_shared<Amplifier>();
      return placement;
    });
    const Prompt prompt{.box = Box{20, 15, 120, 100}, .masks_within = 0};
    return loud.model->segment(*loud.model->encode(read_image(data_file("images/scene.png"))), {&prompt, 1}).at(0);
  };
  CHECK(answer_in("fp32").candidates.size() == 3);
  const Segmentation overflowed = answer_in("fp16");
  CHECK(overflowed.candidates.empty());
  CHECK(overflowed.failure == Has("not finite", "fp16", "bf16 or fp32"));
}

}  // namespace
}  // namespace editgauge::test
