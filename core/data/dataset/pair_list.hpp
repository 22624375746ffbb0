#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>

#include "dataset/pair.hpp"
#include "support/files.hpp"

namespace editgauge {

/// Pairs in order. A long list lies in a nameless temporary file, and takes eight bytes of memory for each pair.
/// Threads and forked processes may read it at once.
class PairList {
 public:
  void push_back(const Pair& pair);

  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  [[nodiscard]] bool empty() const { return ends_.empty(); }
  [[nodiscard]] Pair operator[](std::size_t place) const;

  struct Iterator {
    Pair operator*() const { return (*list)[place]; }
    void operator++() { ++place; }
    bool operator==(const Iterator&) const = default;

    const PairList* list;
    std::size_t place;
  };

  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }

 private:
  std::deque<std::uint64_t> ends_;  ///< of each pair's bytes
  std::unique_ptr<ScratchFile> file_;
  std::uint64_t bytes_in_file_ = 0;
  std::string latest_;  ///< the bytes after the file's
};

}  // namespace editgauge
