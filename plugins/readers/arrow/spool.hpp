#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <editgauge/error.hpp>
#include <filesystem>
#include <string>
#include <vector>

namespace editgauge::tables {

/// A list of byte strings in a temporary file that has no name, so that they take no memory and leave nothing behind.
class Spool {
 public:
  Spool() {
    std::string name = std::filesystem::temp_directory_path() / "editgauge-XXXXXX";
    descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
    check(descriptor_ >= 0);
    ::unlink(name.c_str());
  }
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool() { ::close(descriptor_); }

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

  void add(std::string_view bytes) {
    errno = ENOSPC;  // A short write does not set it.
    check(::write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes));
    starts_.push_back(starts_.back() + std::ssize(bytes));
  }

  [[nodiscard]] std::string at(std::size_t index) const {
    std::string bytes(static_cast<std::size_t>(starts_.at(index + 1) - starts_[index]), '\0');
    check(::pread(descriptor_, bytes.data(), bytes.size(), starts_[index]) == std::ssize(bytes));
    return bytes;
  }

 private:
  static void check(bool has_worked) {
    if (!has_worked)
      throw std::system_error(errno, std::generic_category(), "set TMPDIR to a folder with room for a row group");
  }

  int descriptor_ = -1;
  std::vector<off_t> starts_{0};
};

}  // namespace editgauge::tables
