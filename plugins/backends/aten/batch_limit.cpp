#include "aten/batch_limit.hpp"

#include <algorithm>
#include <bit>
#include <editgauge/error.hpp>

#include "aten/replayer.hpp"

namespace editgauge::aten {

BatchLimit::BatchLimit(std::size_t largest, std::string items, Warn warn)
    : largest_(largest), items_(std::move(items)), warn_(std::move(warn)) {}

void BatchLimit::in_batches(std::size_t total, const std::function<void(std::size_t, std::size_t)>& work) {
  bool has_made_room = false;
  for (std::size_t first = 0; first < total;) {
    const std::size_t count = std::min(largest(), total - first);
    try {
      work(first, count);
      first += count;
    } catch (const c10::OutOfMemoryError&) {
      if (count == 1 && has_made_room) {
        throw Error(
            "the GPU has too little free memory even to take its {} one at a time; free some, or choose a "
            "smaller model or another device",
            items_);
      }
      Replayer::forget_all();
      has_made_room = true;
      if (count == 1) continue;
      largest_ = std::bit_floor(count - 1);
      warn_(fmt::format("the GPU ran out of memory on {} {}, and now takes {} at a time", count, items_, largest()));
    }
  }
}

}  // namespace editgauge::aten
