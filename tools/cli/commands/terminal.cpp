#include "terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <editgauge/error.hpp>

#include "config/secrets.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge::cli {
namespace {

using namespace std::chrono_literals;

void write_error_stream(const std::string& text) { std::fputs(text.c_str(), stderr); }

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// "12/40 pairs, 2.5 pairs/s, 0:11 left"
std::string figures(const Progress& progress, double rate) {
  const bool in_bytes = progress.unit == Progress::Unit::bytes;
  const std::uint64_t scale = in_bytes ? 1'000'000 : 1;
  const std::string item = std::array{"pair", "byte", "image", "request"}.at(static_cast<std::size_t>(progress.unit));
  const std::string unit = in_bytes ? "MB" : item + "s";
  std::string text = progress.total > 0 ? fmt::format("{}/{} {}", progress.done / scale, progress.total / scale, unit)
                                        : fmt::format("{} {}", progress.done / scale, unit);
  if (rate <= 0) return text;
  text += in_bytes || rate >= 1 ? fmt::format(", {:.1f} {}/s", rate / static_cast<double>(scale), unit)
                                : fmt::format(", {:.1f} s/{}", 1 / rate, item);
  if (progress.done < progress.total)
    text += fmt::format(", {} left", clock_time(static_cast<double>(progress.total - progress.done) / rate));
  return text;
}

/// It must fit the terminal: a carriage return does not reach a line that has wrapped.
std::string bar_line(const Progress& progress, const std::string& figures) {
  winsize window{};
  const std::size_t columns =
      ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  constexpr std::uint64_t cells = 20;
  const std::uint64_t filled = progress.total > 0 ? std::min(cells, cells * progress.done / progress.total) : 0;
  const std::string bar =
      fmt::format(" [{}{}] {}", std::string(filled, '#'), std::string(cells - filled, '.'), figures);
  const std::size_t room = columns - 1 - std::min(columns - 1, bar.size());
  return (std::string(progress.task.substr(0, room)) + bar).substr(0, columns - 1);
}

}  // namespace

Terminal::Terminal()
    : interactive_(::isatty(STDERR_FILENO) != 0 && environment_variable("TERM") != "dumb"),
      coloured_(interactive_ && !environment_variable("NO_COLOR")) {}

void Terminal::print(std::string_view data) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  if (std::fwrite(data.data(), 1, data.size(), stdout) == data.size() && std::fflush(stdout) == 0) return;
  if (errno != EPIPE) throw Error("cannot write to standard output: {}", std::generic_category().message(errno));
}

void Terminal::error(std::string_view message) { say("error: ", "1;31", message); }

void Terminal::warn(std::string_view message) { say("warning: ", "1;33", message); }

void Terminal::note(std::string_view message) {
  if (!quiet_) say("", "", message);
}

void Terminal::progress(const Progress& progress) {
  if (quiet_) return;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  const bool starts = progress.task != task_ || progress.done < done_at_start_;
  if (starts) {
    task_ = progress.task;
    done_at_start_ = progress.done;
    started_ = now;
  }
  if (!starts && now - last_shown_ < (interactive_ ? Clock::duration(100ms) : Clock::duration(30s))) return;
  last_shown_ = now;

  const double seconds = std::chrono::duration<double>(now - started_).count();
  const std::string text =
      figures(progress, starts ? 0 : static_cast<double>(progress.done - done_at_start_) / seconds);
  write_error_stream(interactive_ ? fmt::format("\r{}\x1b[K", bar_line(progress, text))
                                  : fmt::format("{}: {}\n", task_, text));
}

void Terminal::say(std::string_view label, std::string_view colour, std::string_view message) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  const std::string start =
      coloured_ && !label.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", colour, label) : std::string(label);
  write_error_stream(start + printable(without_secrets(std::string(message))) + '\n');
}

void Terminal::erase_bar() const {
  // Whether or not we drew one: a worker process may have.
  if (interactive_) write_error_stream("\r\x1b[K");
}

}  // namespace editgauge::cli
