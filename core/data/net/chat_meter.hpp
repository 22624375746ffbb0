#pragma once

#include <atomic>
#include <cstdint>
#include <editgauge/json.hpp>
#include <string>

#include "support/shared_memory.hpp"

namespace editgauge {

/// A call is a request that the cache had no reply to, however often it had to be tried.
struct ChatUsage {
  std::size_t calls = 0;
  std::size_t prompt_tokens = 0;
  std::size_t completion_tokens = 0;
};

struct ChatBudget {
  std::size_t calls = SIZE_MAX;
  std::size_t tokens = SIZE_MAX;
};

/// Counts what servers are asked, also by the processes that are forked later, and holds that to a budget.
class ChatMeter {
 public:
  explicit ChatMeter(ChatBudget budget = {}) : budget_(budget) {}
  virtual ~ChatMeter() = default;

  /// Before a call. Throws a FatalError if the budget is spent.
  virtual void admit(const std::string& request_key, bool is_a_retry);

  /// From a server's answer.
  void count_tokens(const Json& answer);

  /// The usage since it was last taken.
  ChatUsage take();

  [[nodiscard]] bool has_refused() const { return counts_->has_refused; }

 private:
  struct Counts {
    std::atomic<std::size_t> calls;
    std::atomic<std::size_t> prompt_tokens;
    std::atomic<std::size_t> completion_tokens;
    std::atomic<bool> has_refused;
  };

  ChatBudget budget_;
  SharedMemory<Counts> counts_;
  ChatUsage taken_;
};

}  // namespace editgauge
