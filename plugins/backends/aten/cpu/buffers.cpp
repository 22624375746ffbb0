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
  for (const Block block : idle_) ::munmap(block.data(), block.size());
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
    const auto found = std::ranges::find_if(
        idle_, [&](Block block) { return block.size() >= bytes && block.size() <= bytes + bytes / 3; });
    if (found != idle_.end()) {
      const Block block = *found;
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
  idle_.push_front(block);
  for (idle_bytes_ += block.size(); idle_bytes_ > most_idle_bytes_; idle_.pop_back()) {
    ::munmap(idle_.back().data(), idle_.back().size());
    idle_bytes_ -= idle_.back().size();
  }
}

}  // namespace editgauge::aten::cpu
