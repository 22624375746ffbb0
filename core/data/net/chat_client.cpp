#include "net/chat_client.hpp"

#include "config/secrets.hpp"
#include "net/chat_format.hpp"
#include "support/text.hpp"

namespace editgauge {

class ChatClients::Client final : public Chat {
 public:
  Client(Options options, ChatServer& server, ChatClients& all)
      : options_(std::move(options)), server_(server), all_(all) {}

  [[nodiscard]] ChatReply ask(const ChatRequest& request) const override {
    const std::string key = request_key(request, options_);
    const auto look_up_or_send = [&] {
      const std::optional<Json> kept = all_.cache_.get(key);
      if (kept) server_.note_earlier_answer();
      return std::make_shared<const Answer>(Answer{reply_in(kept ? *kept : send(request, key))});
    };
    return all_.recent_.get(key, look_up_or_send)->reply;
  }

 private:
  [[nodiscard]] Json send(const ChatRequest& request, const std::string& key) const {
    all_.meter_->admit(key, request.attempt > 0);
    Json answer = answer_to_keep(server_.complete(request_body(request, options_)));
    redact(answer);
    all_.cache_.put(key, answer);
    all_.meter_->count_tokens(answer);
    return answer;
  }

  Options options_;
  ChatServer& server_;
  ChatClients& all_;
};

std::shared_ptr<const Chat> ChatClients::client(const Options& options) {
  Json identity = Json::array();
  for (const char* name : {"base_url", "model", "api_key", "concurrency", "timeout", "retries"})
    identity.push_back(options.json().at(name));
  return std::make_shared<Client>(options, servers_.try_emplace(to_text(identity), options).first->second, *this);
}

}  // namespace editgauge
