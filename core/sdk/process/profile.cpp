#include "process/profile.hpp"

#include <algorithm>
#include <atomic>
#include <editgauge/stage.hpp>
#include <mutex>
#include <utility>

#include "support/system.hpp"

namespace editgauge {
namespace {

using Seconds = std::chrono::duration<double>;

struct Profile {
  std::atomic<bool> is_on = false;
  std::chrono::time_point<std::chrono::steady_clock, Seconds> process_start;
  std::mutex mutex;
  std::vector<StageTime> stages;
};

Profile& profile() {
  static Profile only;
  return only;
}

thread_local Stage* innermost = nullptr;

}  // namespace

void start_profile() {
  profile().process_start = std::chrono::steady_clock::now() - Seconds(seconds_since_process_start());
  profile().is_on = true;
}

std::vector<StageTime> stage_times() {
  const std::scoped_lock lock(profile().mutex);
  std::ranges::sort(profile().stages, {}, &StageTime::first_at);
  return profile().stages;
}

bool Stage::is_timed() { return profile().is_on; }

Stage::Stage(std::string_view name) {
  if (!is_timed() || name.empty()) return;
  name_ = name;
  outer_ = std::exchange(innermost, this);
  start_ = Clock::now();
}

Stage::~Stage() {
  if (name_.empty()) return;
  const Clock::duration whole = Clock::now() - start_;
  innermost = outer_;
  if (outer_ != nullptr) outer_->inner_ += whole;
  if (name_ == waiting) return;

  const std::scoped_lock lock(profile().mutex);
  std::vector<StageTime>& stages = profile().stages;
  const double began = Seconds(start_ - profile().process_start).count();
  auto stage = std::ranges::find(stages, name_, &StageTime::name);
  if (stage == stages.end()) stage = stages.insert(stage, {.name = name_, .first_at = began});
  stage->seconds += Seconds(whole - inner_).count();
  stage->first_at = std::min(stage->first_at, began);
}

}  // namespace editgauge
