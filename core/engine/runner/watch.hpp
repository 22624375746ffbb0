#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/limits.hpp"
#include "support/shared_memory.hpp"

namespace editgauge {

/// A piece of work that may crash or hang: one entry's score or one preparer's findings for a pair, the decoding of its
/// images, or the loading of plugins or a model.
struct Step {
  static constexpr int decoding = -1;
  static constexpr int loading = -2;

  std::size_t pair = 0;  ///< its index in the input
  int entry = decoding;  ///< or a place among the entries, which the preparers follow

  friend auto operator<=>(const Step&, const Step&) = default;
};

/// What a worker process is doing, in memory that its supervisor can read after it has died.
class Watch {
  struct Slot;

 public:
  /// Shows a step as under way for as long as it lives.
  class Guard {
   public:
    Guard(const Watch& watch, Step step, double timeout, std::chrono::milliseconds allowance = {});
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

   private:
    Slot* slot_ = nullptr;
  };

  struct UnderWay {
    Step step;
    double timeout = 0;
    bool is_overdue = false;
  };

  // For the worker.

  /// Runs `work`, which belongs to no pair, within the limit on loading.
  template <class Work>
  auto while_loading(Work work) const {
    const Guard guard(*this, {.entry = Step::loading}, load_seconds_);
    return work();
  }

  /// Pairs that were in flight when an earlier worker died. They go first, one at a time, to tell which was at fault.
  [[nodiscard]] const std::set<std::size_t>& suspects() const { return suspects_; }
  void set_alone(bool alone) const { shared_->alone = alone; }

  /// How the step ended a worker when it ran alone, such as "crashed (Aborted)". Null if it has not.
  [[nodiscard]] const std::string* verdict(Step step) const;

  // For the supervisor.

  /// Timeouts run on this clock, which stands still while the supervisor is suspended.
  void advance(std::chrono::milliseconds time) const { shared_->now_ms += time.count(); }
  [[nodiscard]] std::vector<UnderWay> under_way() const;

  /// After the worker has died of `cause`. False if no step can have been at fault.
  bool learn(const std::string& cause);

 private:
  struct Slot {
    std::atomic<bool> taken;
    std::atomic<std::int64_t> deadline_ms;  ///< 0 until the fields below are set
    std::atomic<std::size_t> pair;
    std::atomic<int> entry;
    std::atomic<double> timeout;
  };

  struct Shared {
    std::atomic<std::int64_t> now_ms;
    std::atomic<bool> alone;
  };

  static constexpr std::size_t most_threads = 2048;

  double load_seconds_ = static_cast<double>(limits::load_seconds.value());
  SharedMemory<Shared> shared_;
  SharedMemory<Slot> slots_{most_threads};
  // A new worker gets these by being forked.
  std::set<std::size_t> suspects_;
  std::map<Step, std::string> verdicts_;
};

}  // namespace editgauge
