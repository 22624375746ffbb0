#include "aten/cpu/buffers.hpp"

#include <c10/util/accumulate.h>
#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace editgauge::aten::cpu {
namespace {

/// malloc does well below this.
constexpr std::size_t smallest_block = std::size_t{128} << 10;

}  // namespace

Buffers::~Buffers() {
  for (const Idle& one : idle_) ::munmap(one.block.data(), one.block.size());
}

at::Tensor Buffers::empty(at::IntArrayRef sizes, at::ScalarType type) {
  const std::size_t bytes = static_cast<std::size_t>(c10::multiply_integers(sizes)) * c10::elementSize(type);
  if (bytes < smallest_block) return at::empty(sizes, type);
  const Block block = take(bytes);
  return at::from_blob(
      block.data(), sizes, [pool = shared_from_this(), block](void*) { pool->give_back(block); }, type);
}

Buffers::Block Buffers::take(std::size_t bytes) {
  {
    const std::scoped_lock lock(mutex_);
    const auto fits = [&](const Idle& one) {
      return one.block.size() >= bytes && one.block.size() <= bytes + bytes / 3;
    };
    // What this thread freed may still be in its core's cache.
    auto found = std::ranges::find_if(
        idle_, [&](const Idle& one) { return fits(one) && one.user == std::this_thread::get_id(); });
    if (found == idle_.end()) found = std::ranges::find_if(idle_, fits);
    if (found != idle_.end()) {
      const Block block = found->block;
      idle_.erase(found);
      idle_bytes_ -= block.size();
      return block;
    }
  }
  void* start = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  ::madvise(start, bytes, MADV_HUGEPAGE);  // Only advice, so a refusal is no fault.
  return {static_cast<std::byte*>(start), bytes};
}

void Buffers::give_back(Block block) {
  const std::scoped_lock lock(mutex_);
  idle_.push_front({block, std::this_thread::get_id()});
  for (idle_bytes_ += block.size(); idle_bytes_ > most_idle_bytes_; idle_.pop_back()) {
    const Block oldest = idle_.back().block;
    ::munmap(oldest.data(), oldest.size());
    idle_bytes_ -= oldest.size();
  }
}

}  // namespace editgauge::aten::cpu
