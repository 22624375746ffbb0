#include "support/child_process.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <editgauge/error.hpp>

#include "support/shared_memory.hpp"
#include "support/system.hpp"

namespace editgauge {

std::string in_child_process(const std::function<std::string()>& work, double seconds) {
  struct Note {
    bool has_returned;
    bool has_thrown;
    std::array<char, 4096> text;
  };
  const SharedMemory<Note> note;
  std::signal(SIGCHLD, SIG_DFL);
  std::fflush(nullptr);
  const pid_t child = ::fork();
  if (child < 0) throw Error("cannot start a process: {}", std::generic_category().message(errno));
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::alarm(static_cast<unsigned>(std::ceil(seconds)));
    try {
      work().copy(note->text.data(), note->text.size() - 1);
      note->has_returned = true;
    } catch (...) {
      describe_current_exception().copy(note->text.data(), note->text.size() - 1);
      note->has_thrown = true;
    }
    ::_exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  if (note->has_returned) return note->text.data();
  if (note->has_thrown) throw Error("{}", note->text.data());
  if (!WIFSIGNALED(status)) throw Error("it ended the process");
  if (WTERMSIG(status) == SIGALRM) throw Error("it did not finish within {} s", seconds);
  throw Error("it crashed ({})", ::strsignal(WTERMSIG(status)));
}

}  // namespace editgauge
