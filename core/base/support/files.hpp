#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

/// An open file descriptor. Every failure is an Error that names the file and gives the system's reason.
class File {
 public:
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const;

  /// Throws if the file ends first. Threads may read at once.
  void read(std::uint64_t offset, std::span<std::byte> destination) const;
  [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t length) const;

  /// Calls `consume(std::string_view)` with one piece of the range after another.
  template <class Consume>
  void read_in_pieces(std::uint64_t offset, std::uint64_t length, Consume consume) const {
    constexpr std::uint64_t piece = 1 << 20;
    for (std::uint64_t done = 0; done < length; done += piece) {
      consume(read(offset + done, std::min(piece, length - done)));
    }
  }

 protected:
  File(std::filesystem::path path, int flags, std::string_view action);
  ~File();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[noreturn]] void fail(std::string_view action) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

/// A regular file.
class InputFile : public File {
 public:
  explicit InputFile(std::filesystem::path path);
};

/// Created if it is missing. Writes go to its end.
class OutputFile : public File {
 public:
  explicit OutputFile(std::filesystem::path path);

  void append(std::string_view bytes);
  void clear();
  void flush();

  /// Flushes the file to the disk and then gives it its final name, so that `destination` is never half written.
  void publish_as(const std::filesystem::path& destination);
};

/// A file without a name in a folder, which is gone when the last process that has it ends.
class ScratchFile : public File {
 public:
  explicit ScratchFile(const std::filesystem::path& folder);

  /// Threads and processes may write at once.
  void write(std::uint64_t offset, std::string_view bytes) const;
};

/// An exclusive lock on a file or a folder, which the system releases if its holder dies.
class FileLock : public File {
 public:
  explicit FileLock(const std::filesystem::path& path);

  [[nodiscard]] bool try_lock();
  void lock();
};

/// A file or a pipe, such as /dev/stdin, that is read once from its start.
class InputStream : public File {
 public:
  explicit InputStream(std::filesystem::path path);

  /// The next 64 KiB, or less at the end.
  [[nodiscard]] std::string next_piece() const;
};

/// It may be a pipe.
std::string read_file(const std::filesystem::path& path);

/// Creates its folder too. A regular file is replaced in one step, so it is whole or as it was. Anything else, such as
/// /dev/stdout, is written to.
void write_file(const std::filesystem::path& path, std::string_view content);

/// `path` with a random part and then `suffix`, which no other process on any machine will choose.
std::filesystem::path unique_name(const std::filesystem::path& path, std::string_view suffix);

void create_folder(const std::filesystem::path& path);

/// `path` seen from `folder`, absolute, with a leading `~/` standing for the home folder.
std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string_view path);

/// The last steps of each path, as many as tell the paths apart.
std::vector<std::string> short_names(std::span<const std::filesystem::path> paths);

/// Differs once the file has been written or replaced. Never throws.
std::string change_stamp(const std::filesystem::path& path);

/// Whether this relative path names something below the folder that it starts at.
bool stays_inside(const std::string& relative);

/// Whether anything is there that can be reached. Never throws.
bool is_present(const std::filesystem::path& path);

}  // namespace editgauge
