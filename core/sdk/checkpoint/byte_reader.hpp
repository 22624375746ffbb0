#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <editgauge/error.hpp>
#include <string_view>

namespace editgauge {

/// A checkpoint contradicts itself. Checkpoint adds the file's name and the cure.
class Damaged : public Error {
 public:
  using Error::Error;
};

/// Reads little-endian fields in turn, and never past the end.
class ByteReader {
  static_assert(std::endian::native == std::endian::little);

 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  [[nodiscard]] std::size_t size() const { return rest_.size(); }

  std::string_view take(std::uint64_t length) {
    if (length > rest_.size()) throw Damaged("a record ends early");
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  template <std::integral Integer>
  Integer take() {
    Integer value{};
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  std::string_view take_line() {
    const std::string_view line = take(rest_.find('\n'));
    take(1);
    return line;
  }

 private:
  std::string_view rest_;
};

}  // namespace editgauge
