#include "support/cores.hpp"

#include "helpers.hpp"

namespace editgauge::test {
namespace {

TEST_CASE("the CPU quota is the tightest on the way up from this process's control group") {
  const Folder root;
  CHECK_FALSE(cpu_quota(root.path()).has_value());

  root.write("proc/self/cgroup", "0::/pods/job:7/step\n");
  root.write("sys/fs/cgroup/pods/job:7/step/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/other/cpu.max", "10000 100000\n");
  CHECK_FALSE(cpu_quota(root.path()).has_value());
  root.write("sys/fs/cgroup/pods/cpu.max", "800000 100000\n");
  CHECK(cpu_quota(root.path()) == 8);
  root.write("sys/fs/cgroup/pods/job:7/cpu.max", "250000 100000\n");
  CHECK(cpu_quota(root.path()) == 2.5);
}

TEST_CASE("a quota of the first cgroups is found although the container is told the host's path") {
  const Folder root;
  root.write("proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/1f\n0::/\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  CHECK_FALSE(cpu_quota(root.path()).has_value());
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
  CHECK(cpu_quota(root.path()) == 3);
}

}  // namespace
}  // namespace editgauge::test
