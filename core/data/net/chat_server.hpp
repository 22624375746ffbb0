#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <editgauge/options.hpp>
#include <mutex>
#include <semaphore>
#include <string>

#include "net/http.hpp"

namespace editgauge {

/// Gets answers from a server's chat completions: a few at a time, with retries, and not at all once it is down.
class ChatServer {
 public:
  /// `options` were declared with chat_options(). Throws for an address or a key that cannot be sent.
  explicit ChatServer(const Options& options);

  /// The answer, which has a first choice. Throws as Chat::ask does.
  Json complete(const std::string& body);

  /// Says that it has answered such requests in an earlier run, so a refusal is about its one request.
  void note_earlier_answer();

 private:
  Json try_until_answered(const std::string& body);
  /// The status is 0 if no answer came, and another try is left.
  HttpResponse post(const std::string& body, bool is_last_try);
  void throw_unless_passing(const HttpResponse& response, const std::string& complaint);
  void pause(int failures, std::chrono::milliseconds asked);
  [[noreturn]] void give_up(const std::string& cause, std::string_view cure);
  [[noreturn]] void fail_request(const std::string& cause, bool was_refused);

  HttpRequest endpoint_;
  std::chrono::milliseconds timeout_;
  int retries_;
  std::counting_semaphore<> free_places_;
  std::mutex mutex_;
  std::condition_variable went_down_;
  std::string why_down_;
  std::atomic<std::size_t> answers_ = 0;
  int failed_in_a_row_ = 0;
  bool has_answered_ = false;
};

}  // namespace editgauge
