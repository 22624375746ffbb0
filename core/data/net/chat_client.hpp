#pragma once

#include <editgauge/chat.hpp>
#include <editgauge/shared_cache.hpp>

#include "cache/cache.hpp"
#include "net/chat_server.hpp"

namespace editgauge {

/// Replies are keyed by the request's body alone. So they outlast another address, another key and another release.
class ChatClient final : public Chat {
 public:
  ChatClient(Options options, Cache& cache) : options_(std::move(options)), server_(options_), cache_(cache) {}

  [[nodiscard]] ChatReply ask(const ChatRequest& request) const override;

 private:
  struct Answer {
    [[nodiscard]] std::size_t bytes() const { return 1024 + 2 * reply.text.size(); }
    ChatReply reply;
  };

  [[nodiscard]] std::string body_of(const ChatRequest& request, std::string (*url_of)(const Image&)) const;

  Options options_;
  mutable ChatServer server_;
  Cache& cache_;
  /// So that two pairs that ask the same at once get one reply.
  mutable SharedCache<Answer> recent_{std::size_t{16} << 20};
};

}  // namespace editgauge
