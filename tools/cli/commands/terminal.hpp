#pragma once

#include <chrono>
#include <editgauge/reporter.hpp>
#include <mutex>
#include <string>
#include <string_view>

namespace editgauge::cli {

/// Data goes to standard output, and everything else to standard error: there a terminal gets a progress bar, and a
/// log an occasional plain line.
class Terminal final : public Reporter {
 public:
  Terminal();

  void set_quiet(bool quiet) { quiet_ = quiet; }

  /// Throws if standard output cannot take it, unless its reader has left, as `head` does.
  void print(std::string_view data);
  void error(std::string_view message);
  void warn(std::string_view message) override;
  void note(std::string_view message) override;
  void progress(const Progress& progress) override;

 private:
  using Clock = std::chrono::steady_clock;

  void say(std::string_view label, std::string_view colour, std::string_view message);
  void erase_bar() const;

  bool interactive_;
  bool coloured_;
  bool quiet_ = false;
  std::mutex mutex_;

  std::string task_;
  std::uint64_t done_at_start_ = 0;
  Clock::time_point started_;
  Clock::time_point last_shown_;
};

}  // namespace editgauge::cli
