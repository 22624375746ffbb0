#pragma once

#include <fmt/format.h>
#include <httplib.h>

#include <string>
#include <thread>

namespace editgauge::test {

/// On a free port of this machine, for as long as it lives.
class LocalServer {
 public:
  explicit LocalServer(const httplib::Server::Handler& handler) {
    server_.Get(".*", handler);
    server_.Post(".*", handler);
    url_ = fmt::format("http://127.0.0.1:{}", server_.bind_to_any_port("127.0.0.1"));
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }
  LocalServer(const LocalServer&) = delete;
  LocalServer& operator=(const LocalServer&) = delete;
  ~LocalServer() { server_.stop(); }

  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  httplib::Server server_;
  std::string url_;
  std::jthread thread_;
};

}  // namespace editgauge::test
