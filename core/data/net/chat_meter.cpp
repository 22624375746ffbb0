#include "net/chat_meter.hpp"

#include <editgauge/error.hpp>
#include <utility>

#include "support/text.hpp"

namespace editgauge {

void ChatMeter::admit(const std::string& /*request_key*/, bool /*is_a_retry*/) {
  const std::size_t tokens = counts_->prompt_tokens + counts_->completion_tokens;
  std::size_t calls = counts_->calls;
  while (calls < budget_.calls && tokens < budget_.tokens) {
    if (counts_->calls.compare_exchange_weak(calls, calls + 1)) return;
  }
  counts_->has_refused = true;
  throw FatalError("the budget of {} is spent. The cache has every reply, so the same command goes on from here",
                   calls < budget_.calls ? counted(budget_.tokens, "token") : counted(budget_.calls, "call"));
}

void ChatMeter::count_tokens(const Json& answer) {
  const auto tokens = [&](const char* kind) {
    const Json count = member_or_null(member_or_null(answer, "usage"), kind);
    return count.is_number_unsigned() ? count.get<std::size_t>() : 0;
  };
  if (budget_.tokens != SIZE_MAX && tokens("prompt_tokens") == 0)
    throw FatalError("the server does not count its tokens; give --max-calls in place of --max-total-tokens");
  counts_->prompt_tokens += tokens("prompt_tokens");
  counts_->completion_tokens += tokens("completion_tokens");
}

ChatUsage ChatMeter::take() {
  const ChatUsage before = std::exchange(taken_, {counts_->calls, counts_->prompt_tokens, counts_->completion_tokens});
  return {taken_.calls - before.calls, taken_.prompt_tokens - before.prompt_tokens,
          taken_.completion_tokens - before.completion_tokens};
}

}  // namespace editgauge
