#pragma once

#include <editgauge/reporter.hpp>
#include <functional>

#include "runner/watch.hpp"

namespace editgauge {

struct Ending {
  int status = 0;  ///< what the work returned
  int signal = 0;  ///< or SIGINT or SIGTERM, if one stopped it
};

/// Runs `work` in a forked process, and again in a new one whenever that crashes or a step of it is overdue. `work`
/// must not throw, and must keep what it has finished where the next worker finds it.
///
/// Call it while this process has one thread and has loaded no back end: neither threads nor CUDA survive a fork.
/// Throws if a worker dies or hangs on no pair, since another would only do the same.
Ending supervise(Watch& watch, const std::function<int()>& work, Reporter& reporter);

}  // namespace editgauge
