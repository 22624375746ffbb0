#pragma once

#include <span>

namespace editgauge {

/// Makes is_worker() true. give_up_process() leaves its text in `last_words`, which must be zeros and last as long as
/// the process.
void become_worker(std::span<char> last_words = {});

}  // namespace editgauge
