#pragma once

#include <string_view>

namespace editgauge {

/// Whether this process is a run's worker. If not, it may be a user's program, with its own work on the same GPU.
bool is_worker();

/// For a fault after which nothing in this process can be trusted. `what_happened` follows a name, as in "lost its
/// GPU". A worker ends, and a new one tries its pairs again. Any other process gets a FatalError.
[[noreturn]] void give_up_process(std::string_view what_happened);

}  // namespace editgauge
