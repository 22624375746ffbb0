#include <editgauge/error.hpp>
#include <editgauge/json.hpp>

#include "dataset/dataset.hpp"
#include "input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace editgauge;
  Reporter silent;
  DatasetSettings settings{.path = as_file(data, size)};
  if (size % 4 == 0) settings.editors = {{"m", "out/{task}/{key}.png"}};
  try {
    const Dataset dataset = read_dataset(settings, silent);
    for (const Pair& pair : dataset.pairs) {
      if (pair.key.empty() || !Json::accept(pair.meta)) std::abort();
      for (const Box& box : dataset.convention.read(pair.boxes, {640, 480})) std::ignore = box.pixels({640, 480});
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
