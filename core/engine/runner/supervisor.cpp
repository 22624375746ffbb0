#include "runner/supervisor.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <editgauge/error.hpp>
#include <fstream>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "process/worker.hpp"

namespace editgauge {
namespace {

using namespace std::chrono_literals;

constexpr int unfinished = -1;
constexpr std::string_view how_to_find_it = "leave out entries with --set metric_configs.NAME= to find which";

/// Holds back the signals that the supervisor waits for.
class HeldSignals {
 public:
  HeldSignals() {
    std::signal(SIGCHLD, SIG_DFL);  // Had our parent ignored it, workers would vanish without a status.
    ::sigemptyset(&held_);
    for (const int signal : {SIGINT, SIGTERM, SIGCHLD}) ::sigaddset(&held_, signal);
    ::sigprocmask(SIG_BLOCK, &held_, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { ::sigprocmask(SIG_SETMASK, &before_, nullptr); }

  /// The signal that came, or -1.
  [[nodiscard]] int wait(std::chrono::nanoseconds patience) const {
    const timespec time{.tv_sec = 0, .tv_nsec = patience.count()};
    return ::sigtimedwait(&held_, nullptr, &time);
  }

 private:
  sigset_t held_{};
  sigset_t before_{};
};

/// So that a signal to the whole process group is not taken for a crash. What a plugin starts still obeys them.
void leave_signals_to_supervisor() {
  static const pid_t worker = ::getpid();
  sigset_t signals{};
  ::sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int caught) {
      if (::getpid() == worker) return;
      std::signal(caught, SIG_DFL);
      std::raise(caught);
    });
    ::sigaddset(&signals, signal);
  }
  ::sigaddset(&signals, SIGCHLD);
  ::sigprocmask(SIG_UNBLOCK, &signals, nullptr);
}

std::set<pid_t> own_children() {
  std::ifstream list(fmt::format("/proc/self/task/{}/children", ::getpid()));
  return {std::istream_iterator<pid_t>(list), {}};
}

/// Adopts the processes that a worker leaves running, and ends them.
class Strays {
 public:
  Strays() { ::prctl(PR_SET_CHILD_SUBREAPER, 1); }
  Strays(const Strays&) = delete;
  Strays& operator=(const Strays&) = delete;

  ~Strays() {
    for (bool found = true; std::exchange(found, false);) {
      for (const pid_t child : own_children()) {
        if (!earlier_.contains(child) && ::kill(child, SIGKILL) == 0) found = ::waitpid(child, nullptr, 0) > 0;
      }
    }
    ::prctl(PR_SET_CHILD_SUBREAPER, 0);
  }

 private:
  std::set<pid_t> earlier_ = own_children();
};

/// What a worker leaves behind.
struct Legacy {
  std::atomic<int> returned;
  std::array<char, 256> last_words;
};

class Worker {
 public:
  Worker(const std::function<int()>& work, Legacy& legacy) : legacy_(legacy) {
    legacy.last_words = {};
    const pid_t supervisor = ::getpid();
    std::fflush(nullptr);
    id_ = ::fork();
    if (id_ < 0) throw Error("cannot start a worker process: {}", std::generic_category().message(errno));
    if (id_ > 0) return;
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    leave_signals_to_supervisor();
    become_worker(legacy.last_words);
    if (::getppid() == supervisor) legacy.returned = work();
    std::fflush(nullptr);
    ::_exit(0);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// It has nothing to tidy up: what it finishes, it stores at once.
  ~Worker() {
    if (id_ <= 0) return;
    ::kill(id_, SIGKILL);
    ::waitpid(id_, nullptr, 0);
  }

  /// How it ended, if it has.
  std::optional<std::string> ending() {
    int status = 0;
    if (::waitpid(id_, &status, WNOHANG) == 0) return std::nullopt;
    id_ = 0;
    if (legacy_.last_words.front() != 0) return legacy_.last_words.data();
    if (!WIFSIGNALED(status)) return fmt::format("ended the process with status {}", WEXITSTATUS(status));
    return WTERMSIG(status) == SIGKILL ? "was killed, perhaps for lack of memory"
                                       : fmt::format("crashed ({})", ::strsignal(WTERMSIG(status)));
  }

 private:
  const Legacy& legacy_;
  pid_t id_;
};

struct Death {
  std::string cause;
  int signal = 0;
};

Death await(Worker& worker, const Watch& watch, const HeldSignals& signals) {
  constexpr auto tick = 50ms;
  while (true) {
    const int signal = signals.wait(tick);
    if (signal == SIGINT || signal == SIGTERM) return {.signal = signal};
    if (auto ending = worker.ending()) return {std::move(*ending)};
    if (signal < 0) watch.advance(tick);
    for (const Watch::UnderWay& step : watch.under_way()) {
      if (!step.is_overdue) continue;
      if (step.step.entry != Step::loading)
        return {fmt::format("did not finish within the timeout of {} s", step.timeout)};
      throw Error("a plugin or a model did not load within {} s; {}, or raise {}", step.timeout, how_to_find_it,
                  limits::load_seconds.variable);
    }
  }
}

}  // namespace

Ending supervise(Watch& watch, const std::function<int()>& work, Reporter& reporter) {
  const HeldSignals signals;
  const SharedMemory<Legacy> shared;
  Legacy& legacy = shared.items().front();
  legacy.returned = unfinished;
  // A timeout can strike just as its step ends, and a stray thread can crash between two steps.
  for (int blameless_deaths = 0;;) {
    const Death death = [&] {
      const Strays strays;
      Worker worker(work, legacy);
      return await(worker, watch, signals);
    }();
    if (const int status = legacy.returned; status != unfinished) return {.status = status};
    if (death.signal != 0) return {.signal = death.signal};

    blameless_deaths = watch.learn(death.cause) ? 0 : blameless_deaths + 1;
    if (blameless_deaths == 2) {
      throw Error("the worker {} while it was on no pair, as when a plugin or a model loads; {}", death.cause,
                  how_to_find_it);
    }
    reporter.warn(fmt::format("the worker {}; a new one goes on", death.cause));
  }
}

}  // namespace editgauge
