#include "dataset/pair_list.hpp"

#include "dataset/packing.hpp"
#include "support/system.hpp"

namespace editgauge {

void PairList::push_back(const Pair& pair) {
  constexpr std::size_t most_bytes_in_memory = std::size_t{4} << 20;
  pack(pair, latest_);
  ends_.push_back(bytes_in_file_ + latest_.size());
  if (latest_.size() < most_bytes_in_memory) return;
  if (!file_) file_ = std::make_unique<ScratchFile>(environment_variable("TMPDIR").value_or("/tmp"));
  file_->write(bytes_in_file_, latest_);
  bytes_in_file_ += latest_.size();
  latest_.clear();
}

Pair PairList::operator[](std::size_t place) const {
  const std::uint64_t end = ends_.at(place);
  const std::uint64_t start = place == 0 ? 0 : ends_[place - 1];
  if (start < bytes_in_file_) return unpack_pair(file_->read(start, end - start));
  return unpack_pair(std::string_view(latest_).substr(start - bytes_in_file_, end - start));
}

}  // namespace editgauge
