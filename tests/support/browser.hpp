#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "helpers.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge::test {

/// Headless Chromium with one page, driven by its DevTools protocol over two pipes.
class Browser {
 public:
  /// Without Chromium, this prints what makes CTest report a skip.
  static bool is_here_or_skip() {
    if (!program().empty()) return true;
    fmt::print("Skipped: install Chromium or Chrome\n");
    return false;
  }

  explicit Browser(const fs::path& page) {
    start();
    const Json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
    session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
    for (const char* domain : {"Runtime", "Log", "Network", "Page"}) call(fmt::format("{}.enable", domain));
    address_ = "file://" + page.string();
    call("Page.navigate", {{"url", address_}});
    while (!is_loaded_) receive();
  }

  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  ~Browser() {
    ::close(commands_);  // At which it shuts down.
    ::close(answers_);
    ::waitpid(process_, nullptr, 0);
  }

  Json evaluate(const std::string& script) {
    const Json answer =
        call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}, {"awaitPromise", true}});
    REQUIRE_MESSAGE(!answer.contains("exceptionDetails"), to_text(answer));
    return answer["result"].value("value", Json());
  }

  /// Of each element that the selector finds.
  std::vector<std::string> texts(const std::string& selector) {
    return evaluate(
        fmt::format("[...document.querySelectorAll({})].map(found => found.textContent)", to_text(selector)));
  }

  /// As a user would, in a menu or a text field.
  void enter(const std::string& id, const std::string& value) {
    evaluate(fmt::format(R"({{ const control = document.getElementById({}); control.value = {};
                              for (const kind of ["input", "change"]) control.dispatchEvent(new Event(kind)); }})",
                         to_text(id), to_text(value)));
  }

  void set_width(int width) {
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}});
  }

  /// Whatever reached the console, and each request for anything but the page and the data inside it.
  std::string complaints() {
    evaluate("new Promise(done => setTimeout(done, 100))");
    return complaints_;
  }

 private:
  static fs::path program() {
    for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
      for (const std::string& folder : split(environment_variable("PATH").value_or(""), ':')) {
        if (is_present(fs::path(folder) / name)) return fs::path(folder) / name;
      }
    }
    return {};
  }

  void start() {
    std::array<int, 2> in{};
    std::array<int, 2> out{};
    REQUIRE(::pipe2(in.data(), O_CLOEXEC) + ::pipe2(out.data(), O_CLOEXEC) == 0);
    // No name resolves, so that the browser's own services reach nothing either.
    std::string command = fmt::format(
        "exec '{}' --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --remote-debugging-pipe "
        "--disable-background-networking --no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' "
        "--user-data-dir='{}' about:blank 3<&0 4>&1 </dev/null >/dev/null 2>&1",
        program().string(), profile_.path().string());
    std::string shell = "sh";
    std::string option = "-c";
    const std::array<char*, 4> words{shell.data(), option.data(), command.data(), nullptr};
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
    REQUIRE(::posix_spawn(&process_, "/bin/sh", &actions, nullptr, words.data(), environ) == 0);
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(in[0]);
    ::close(out[1]);
    commands_ = in[1];
    answers_ = out[0];
  }

  Json call(const std::string& method, const Json& parameters = Json::object()) {
    Json command{{"id", ++calls_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) command["sessionId"] = session_;
    const std::string bytes = to_text(command) + '\0';
    REQUIRE(::write(commands_, bytes.data(), bytes.size()) == std::ssize(bytes));
    Json message = receive();
    while (message["id"] != calls_) message = receive();
    REQUIRE_MESSAGE(message.contains("result"), to_text(message));
    return message["result"];
  }

  Json receive() {
    while (unread_.find('\0') == std::string::npos) {
      std::array<char, 1 << 16> piece{};
      const ssize_t got = ::read(answers_, piece.data(), piece.size());
      REQUIRE_MESSAGE(got > 0, "Chromium has ended");
      unread_.append(piece.data(), static_cast<std::size_t>(got));
    }
    const std::size_t end = unread_.find('\0');
    Json message = Json::parse(unread_.substr(0, end));
    unread_.erase(0, end + 1);

    const std::string event = message.value("method", "");
    const std::string url =
        event == "Network.requestWillBeSent" ? plain_text(message["params"]["request"]["url"]) : address_;
    is_loaded_ = is_loaded_ || (event == "Page.loadEventFired" && was_requested_);
    was_requested_ = was_requested_ || event == "Network.requestWillBeSent";
    if (event == "Runtime.consoleAPICalled" || event == "Runtime.exceptionThrown" || event == "Log.entryAdded" ||
        (url != address_ && !url.starts_with("data:"))) {
      complaints_ += to_text(message) + '\n';
    }
    return message;
  }

  Folder profile_;
  pid_t process_ = 0;
  int commands_ = -1;
  int answers_ = -1;
  int calls_ = 0;
  std::string session_;
  std::string address_;
  std::string unread_;
  std::string complaints_;
  bool was_requested_ = false;
  bool is_loaded_ = false;
};

}  // namespace editgauge::test
