#include "runner/watch.hpp"

#include <algorithm>
#include <editgauge/error.hpp>

namespace editgauge {

Watch::Guard::Guard(const Watch& watch, Step step, double timeout, std::chrono::milliseconds allowance) {
  for (Slot& slot : watch.slots_.items()) {
    if (slot.taken.exchange(true)) continue;
    slot.pair = step.pair;
    slot.entry = step.entry;
    slot.timeout = timeout;
    slot.deadline_ms =
        watch.shared_->now_ms + 1 + allowance.count() + static_cast<std::int64_t>(1000 * std::min(timeout, 1e12));
    slot_ = &slot;
    return;
  }
  throw Error("more than {} threads are scoring; lower --threads", most_threads);
}

Watch::Guard::~Guard() {
  slot_->deadline_ms = 0;
  slot_->taken = false;
}

const std::string* Watch::verdict(Step step) const {
  const auto found = verdicts_.find(step);
  return found != verdicts_.end() ? &found->second : nullptr;
}

std::vector<Watch::UnderWay> Watch::under_way() const {
  std::vector<UnderWay> steps;
  for (const Slot& slot : slots_.items()) {
    const std::int64_t deadline = slot.deadline_ms;
    if (deadline != 0) steps.push_back({{slot.pair, slot.entry}, slot.timeout, shared_->now_ms > deadline});
  }
  return steps;
}

bool Watch::learn(const std::string& cause) {
  std::vector<UnderWay> steps = under_way();
  std::erase_if(steps, [](const UnderWay& found) { return found.step.entry == Step::loading; });
  // Among others, a step may only have been waiting for the one at fault, or have shared its memory.
  for (const UnderWay& found : steps) {
    suspects_.insert(found.step.pair);
    if (shared_->alone) verdicts_[found.step] = cause;
  }
  for (Slot& slot : slots_.items()) {
    slot.deadline_ms = 0;
    slot.taken = false;
  }
  shared_->alone = false;
  return !steps.empty();
}

}  // namespace editgauge
