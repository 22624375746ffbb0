#pragma once

#include <exception>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "support/files.hpp"

namespace editgauge {

[[noreturn]] void throw_damaged_run(const std::string& place, std::string_view cause);

/// One of a run's files of JSON Lines, whose summary says how many it has. Blank lines do not count.
class LineReader {
 public:
  LineReader(const std::filesystem::path& file, std::size_t count) : file_(file), size_(file_.size()), count_(count) {}

  /// Calls `consume(const std::string&)` with the next line. What that throws is blamed on the line.
  template <class Consume>
  void read(Consume consume) {
    const std::optional<std::string> line = next();
    if (!line) throw_wrong_count();
    try {
      consume(*line);
    } catch (const std::exception& fault) {
      throw_damaged_run(file_.path().string() + ":" + std::to_string(lines_), fault.what());
    }
  }

  /// Throws if there are more.
  void finish();

 private:
  std::optional<std::string> next();
  [[noreturn]] void throw_wrong_count() const;

  InputFile file_;
  std::uint64_t size_;
  std::size_t count_;
  std::size_t lines_ = 0;
  std::uint64_t offset_ = 0;  ///< in the file, of the buffer's end
  std::string buffer_;
  std::size_t start_ = 0;  ///< in the buffer, of the next line
};

}  // namespace editgauge
