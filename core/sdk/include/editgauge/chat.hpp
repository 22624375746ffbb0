#pragma once

#include <editgauge/image.hpp>
#include <editgauge/options.hpp>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace editgauge {

/// The options that name an OpenAI-compatible server: `base_url`, `model`, `api_key`, `concurrency` and the rest.
std::vector<Option> chat_options();

struct ChatMessage {
  std::string role = "user";
  std::vector<std::variant<std::string, Image>> parts{};  ///< images are sent at their own size
};

struct ChatRequest {
  std::vector<ChatMessage> messages{};
  Json schema{};              ///< a JSON schema that the reply should follow, or null
  int attempt = 0;            ///< raise it to get another reply to the same messages
  bool sends_jpeg = false;    ///< as Pillow saves it by default, in place of PNG
  bool wants_tokens = false;  ///< ask for log-probabilities
};

struct ChatToken {
  std::string text{};
  /// The likeliest tokens in its place, with their probabilities. Only for a number, and for the token after one.
  std::vector<std::pair<std::string, double>> alternatives{};
};

struct ChatReply {
  /// Why it is no whole answer, if it was refused, filtered or cut off. Otherwise empty.
  [[nodiscard]] std::string fault() const {
    if (!refusal.empty()) return "the model refused: " + refusal;
    if (finish_reason == "content_filter") return "the server's content filter stopped the reply";
    return finish_reason == "length" ? "the reply was cut off; raise max_tokens" : "";
  }

  std::string text{};
  Json json{};  ///< the list or object in the text, also if it is fenced or as Python prints it; null for none or two
  std::string finish_reason{};  ///< "length" if it was cut off
  std::string model{};          ///< as the server calls it
  std::string refusal{};
  std::vector<ChatToken> tokens{};  ///< if they were asked for, and the server gives them
};

/// A model on a server. Any number of threads may ask at once.
class Chat {
 public:
  virtual ~Chat() = default;

  /// A request is sent only once: its reply is kept in the cache. Throws Error if the server will not answer this
  /// request, and FatalError if it answers none.
  [[nodiscard]] virtual ChatReply ask(const ChatRequest& request) const = 0;
};

}  // namespace editgauge
