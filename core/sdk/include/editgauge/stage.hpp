#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace editgauge {

/// Under `run --profile`, adds the time for which it lives to the stage of its name. Otherwise it does nothing.
/// The time of a Stage made within it, on the same thread, counts for that one alone.
class Stage {
 public:
  /// The name for time spent waiting for another thread, which the profile leaves out.
  static constexpr std::string_view waiting = "waiting";

  explicit Stage(std::string_view name);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  /// While this is so, work that is queued on a GPU should be waited for within its stage.
  static bool is_timed();

 private:
  using Clock = std::chrono::steady_clock;

  std::string name_;  ///< empty unless it is timed
  Stage* outer_ = nullptr;
  Clock::time_point start_;
  Clock::duration inner_{};
};

}  // namespace editgauge
