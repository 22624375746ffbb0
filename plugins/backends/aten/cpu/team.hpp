#pragma once

#include <functional>

#include "aten/cpu/factors.hpp"

// The calling thread's team of LibTorch's threads. Work that has been shared out has a team of one.

namespace editgauge::aten::cpu {

Index team_size();

/// Calls `work(i)` for each i below `count`. Each thread takes the next that is left, so one that shares its core with
/// another job does not hold up the rest. What `work` throws comes out here.
void share_out(Index count, const std::function<void(Index)>& work);

}  // namespace editgauge::aten::cpu
