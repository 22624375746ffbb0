#pragma once

#include <editgauge/chat.hpp>
#include <editgauge/shared_cache.hpp>
#include <map>

#include "cache/cache.hpp"
#include "net/chat_meter.hpp"
#include "net/chat_server.hpp"

namespace editgauge {

/// A pipeline's way to its servers. Replies are keyed by the request's body alone. So they outlast another address,
/// another key and another release.
class ChatClients {
 public:
  ChatClients(Cache& cache, std::shared_ptr<ChatMeter> meter) : cache_(cache), meter_(std::move(meter)) {}

  /// Clients of one model on one server share its `concurrency`. They must not outlive this.
  [[nodiscard]] std::shared_ptr<const Chat> client(const Options& options);

  [[nodiscard]] ChatMeter& meter() const { return *meter_; }

 private:
  class Client;

  struct Answer {
    [[nodiscard]] std::size_t bytes() const { return 1024 + 2 * reply.text.size() + 100 * reply.tokens.size(); }
    ChatReply reply;
  };

  Cache& cache_;
  std::shared_ptr<ChatMeter> meter_;
  std::map<std::string, ChatServer> servers_;
  /// So that two pairs that ask the same at once get one reply.
  SharedCache<Answer> recent_{std::size_t{16} << 20};
};

}  // namespace editgauge
