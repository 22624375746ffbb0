#pragma once

#include <filesystem>
#include <optional>

namespace editgauge {

/// How many cores this process can keep busy: those that it may run on, or fewer under a container's quota.
int available_cores();

/// The tightest CPU quota, in cores, of this process's control groups and those above them, in either version of
/// cgroups. `root` is the folder that holds proc and sys.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace editgauge
