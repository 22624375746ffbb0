#include "support/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>

#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

std::optional<double> quota_of(const fs::path& group) {
  double quota = 0;
  double period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;  // Without a quota, it says "max".
  if (period <= 0) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;  // And this says -1.
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

int cores_allowed() {
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

}  // namespace

std::optional<double> cpu_quota(const fs::path& root) {
  std::optional<double> tightest;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    // NUMBER:CONTROLLERS:PATH, where version 2 names no controllers and the path may have colons of its own.
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3 || (!fields[1].empty() && std::ranges::count(split(fields[1], ','), "cpu") == 0)) continue;
    const fs::path mount = root / "sys/fs/cgroup" / (fields[1].empty() ? "" : "cpu");
    // A container may have its own group mounted at the top, and still be told the host's path to it.
    for (fs::path group = fs::path(line.substr(fields[0].size() + fields[1].size() + 2)).relative_path();;
         group = group.parent_path()) {
      if (const auto quota = quota_of(mount / group)) tightest = std::min(*quota, tightest.value_or(*quota));
      if (group.empty()) break;
    }
  }
  return tightest;
}

int available_cores() {
  const int allowed = cores_allowed();
  return static_cast<int>(std::min<double>(allowed, std::ceil(cpu_quota().value_or(allowed))));
}

}  // namespace editgauge
