#include "aten/cpu/team.hpp"

#include <ATen/Parallel.h>
#include <torch/csrc/stable/c/shim.h>

#include <algorithm>
#include <atomic>
#include <exception>

namespace editgauge::aten::cpu {

Index team_size() { return at::in_parallel_region() ? 1 : at::get_num_threads(); }

void share_out(Index count, const std::function<void(Index)>& work) {
  const Index threads = std::min(count, team_size());
  if (threads <= 1) {
    for (Index i = 0; i < count; ++i) work(i);
    return;
  }
  const Index at_a_time = std::max<Index>(1, count / (64 * threads));
  std::atomic<Index> next = 0;
  std::atomic_flag has_failed;
  std::exception_ptr fault;
  auto take_turns = [&] {
    try {
      for (Index first = next.fetch_add(at_a_time); first < count; first = next.fetch_add(at_a_time)) {
        for (Index i = first; i < std::min(first + at_a_time, count); ++i) work(i);
      }
    } catch (...) {
      if (!has_failed.test_and_set()) fault = std::current_exception();
    }
  };
  // at::parallel_for is a template, and would tie this library to the compiler's OpenMP rather than LibTorch's.
  const auto call = [](Index, Index, void* turns) { (*static_cast<decltype(take_turns)*>(turns))(); };
  TORCH_CHECK(torch_parallel_for(0, threads, 1, call, &take_turns) == AOTI_TORCH_SUCCESS,
              "no threads could be started");
  if (fault) std::rethrow_exception(fault);
}

}  // namespace editgauge::aten::cpu
