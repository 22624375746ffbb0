#pragma once

#include <bit>
#include <cstdint>
#include <editgauge/error.hpp>
#include <string>
#include <string_view>

#include "support/files.hpp"

namespace editgauge {

/// An image file's bytes, in memory or still on the disk. Reading past their end throws.
class ImageBytes {
 public:
  explicit ImageBytes(std::string_view memory) : memory_(memory), size_(memory.size()) {}
  explicit ImageBytes(const File& file) : file_(&file), size_(file.size()) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }

  void require(std::uint64_t offset, std::uint64_t length) const {
    if (offset > size_ || length > size_ - offset) throw Error("the file is truncated; write or copy it again");
  }

  [[nodiscard]] std::string text(std::uint64_t offset, std::uint64_t length) const {
    require(offset, length);
    return file_ != nullptr ? file_->read(offset, length) : std::string(memory_.substr(offset, length));
  }

  [[nodiscard]] std::uint64_t number(std::uint64_t offset, std::uint64_t length, std::endian order) const {
    const std::string bytes = text(offset, length);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < length; ++i) {
      value = value << 8 | static_cast<unsigned char>(bytes[order == std::endian::big ? i : length - 1 - i]);
    }
    return value;
  }

 private:
  const File* file_ = nullptr;
  std::string_view memory_;
  std::uint64_t size_;
};

}  // namespace editgauge
