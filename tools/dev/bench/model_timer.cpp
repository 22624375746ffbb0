// Keeps a model or an entry ready, and works when it is told to, so that the benchmark can have it take turns with its
// peers. usage: model_timer (INTERFACE INIT_CONFIG_AS_JSON | entry ENTRY_AS_JSON) IMAGE THREADS It answers each line of
// its input when the work is done: `encode IMAGES`, `points SIDE` for a grid of clicks, or `score PAIRS`.
#include <editgauge/evaluator.hpp>
#include <editgauge/segmenter.hpp>
#include <iostream>
#include <opencv2/core.hpp>

#include "process/worker.hpp"
#include "runner/pipeline.hpp"
#include "support/stages.hpp"

namespace editgauge {
namespace {

struct Warnings final : Reporter {
  void warn(std::string_view message) override { std::cerr << "warning: " << message << '\n'; }
};

std::vector<Prompt> grid_of_clicks(int side, cv::Size image) {
  std::vector<Prompt> prompts;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x)
      prompts.push_back({.clicks = {{{(x + 0.5) * image.width / side, (y + 0.5) * image.height / side}}}});
  }
  return prompts;
}

void answer_each_line(const std::function<void(const std::string&, int)>& work) {
  std::string name;
  for (int count = 0; std::cin >> name >> count; std::cout << "done\n" << std::flush) work(name, count);
}

void serve_model(const std::string& interface, Json options, const Image& image, int threads) {
  for (const Option& option : model_options()) options.emplace(option.name, nullptr);
  Warnings warnings;
  Registry registry(std::vector<std::filesystem::path>{});
  ModelPool pool(registry, threads, 0, warnings);
  PooledModel slot(pool, interface, Options(options));
  const auto& model = dynamic_cast<const ImageEncoder&>(slot.model());
  const auto* segmenter = dynamic_cast<const Segmenter*>(&model);
  const int callers = 2 * slot.identity().plan.images_at_once;
  const std::shared_ptr<const Embedding> embedding = model.encode(image);
  const auto click = [&](int side) {
    if (segmenter != nullptr) std::ignore = segmenter->segment(*embedding, grid_of_clicks(side, image.size()));
  };

  answer_each_line([&](const std::string& work, int count) {
    if (work == "points") return click(count);
    in_parallel(static_cast<std::size_t>(count), callers, [&](std::size_t) { std::ignore = model.encode(image); });
    // On a GPU, a segmenter's `encode` only queues the work. An answer comes after it.
    if (slot.identity().plan.device != "cpu") click(1);
  });
}

/// The edit is the image upside down.
void serve_entry(const Json& entry, const Image& image, int threads) {
  Warnings warnings;
  const Pipeline pipeline(parse_config(Json{{"metric_configs", {{"timed", entry}}}}.dump(), "the entry"),
                          {.threads = threads}, warnings);
  cv::Mat flipped;
  cv::flip(image.rgb(), flipped, 0);
  const Sample sample(image, Image::from_rgb(flipped));
  const Entry& timed = pipeline.entries().front();
  timed.load_models();
  answer_each_line([&](const std::string& /*work*/, int count) {
    in_parallel(static_cast<std::size_t>(count), threads, [&](std::size_t) {
      std::ignore = timed.score(std::get<Request>(timed.request_for(sample))).value().value();
    });
  });
}

}  // namespace
}  // namespace editgauge

int main(int count, char** words) try {
  editgauge::become_worker();
  const std::vector<std::string> arguments(words, words + count);
  const auto options = editgauge::Json::parse(arguments.at(2));
  const editgauge::Image image = editgauge::read_image(arguments.at(3));
  const int threads = std::stoi(arguments.at(4));
  if (arguments.at(1) == "entry") {
    editgauge::serve_entry(options, image, threads);
  } else {
    editgauge::serve_model(arguments.at(1), options, image, threads);
  }
} catch (const std::exception& fault) {
  std::cerr << "model_timer: " << fault.what() << '\n';
  return 1;
}
