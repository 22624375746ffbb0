#include "process/worker.hpp"

#include <cstdlib>
#include <editgauge/error.hpp>
#include <editgauge/process.hpp>
#include <mutex>
#include <optional>

namespace editgauge {
namespace {

std::optional<std::span<char>> room_for_last_words;

}  // namespace

void become_worker(std::span<char> last_words) { room_for_last_words = last_words; }

bool is_worker() { return room_for_last_words.has_value(); }

void give_up_process(std::string_view what_happened) {
  if (!room_for_last_words || room_for_last_words->empty())
    throw FatalError("this process {}, and cannot score any more; start a new one", what_happened);
  static std::mutex first_only;
  const std::scoped_lock lock(first_only);
  what_happened.copy(room_for_last_words->data(), room_for_last_words->size() - 1);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace editgauge
