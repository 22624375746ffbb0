#pragma once

#include <editgauge/chat.hpp>

// Chat completions, as they are written on the wire.
namespace editgauge {

/// `options` were declared with chat_options().
std::string request_body(const ChatRequest& request, const Options& options);

/// Equal for equal requests, in every release. No image is encoded for it.
std::string request_key(const ChatRequest& request, const Options& options);

/// Without the alternatives that a ChatToken leaves out, which would be most of the cache.
Json answer_to_keep(Json answer);

/// `answer` has a first choice.
ChatReply reply_in(const Json& answer);

}  // namespace editgauge
