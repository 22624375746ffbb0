// Keeps a segmenter loaded, and works when it is told to, so that the benchmark can have it take turns with its peers.
// usage: model_timer INIT_CONFIG_AS_JSON IMAGE THREADS
// It answers each line of its input when the work is done: `encode IMAGES`, or `points SIDE` for a grid of clicks.
#include <editgauge/evaluator.hpp>
#include <editgauge/segmenter.hpp>
#include <iostream>

#include "models/model_pool.hpp"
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

void serve(Json options, const Image& image, int threads) {
  for (const Option& option : model_options()) options.emplace(option.name, nullptr);
  Warnings warnings;
  Registry registry({});
  ModelPool pool(registry, threads, warnings);
  PooledModel slot(pool, std::string(Segmenter::interface_name), Options(options));
  const auto& model = dynamic_cast<const Segmenter&>(slot.model());
  const int callers = 2 * slot.identity().plan.images_at_once;
  std::shared_ptr<const Embedding> embedding = model.encode(image);

  std::string work;
  for (int count = 0; std::cin >> work >> count; std::cout << "done\n" << std::flush) {
    if (work == "points") {
      std::ignore = model.segment(*embedding, grid_of_clicks(count, image.size()));
      continue;
    }
    in_parallel(static_cast<std::size_t>(count), callers, [&](std::size_t) { std::ignore = model.encode(image); });
    // On a GPU, `encode` only queues the work. An answer comes after it.
    if (slot.identity().plan.device != "cpu") std::ignore = model.segment(*embedding, grid_of_clicks(1, image.size()));
  }
}

}  // namespace
}  // namespace editgauge

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words, words + count);
  editgauge::serve(editgauge::Json::parse(arguments.at(1)), editgauge::read_image(arguments.at(2)),
                   std::stoi(arguments.at(3)));
} catch (const std::exception& fault) {
  std::cerr << "model_timer: " << fault.what() << '\n';
  return 1;
}
