#include "support/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <editgauge/error.hpp>
#include <random>
#include <set>
#include <system_error>

#include "support/system.hpp"

namespace editgauge {
namespace fs = std::filesystem;
namespace {

template <class SystemCall>
auto retry_if_interrupted(SystemCall call) {
  auto result = call();
  while (result == -1 && errno == EINTR) result = call();
  return result;
}

/// The system's reason, and what usually cures it.
std::string explain(std::error_code fault) {
  const int code = fault.value();
  if (code == ENOENT || code == ENOTDIR || code == EISDIR || code == EEXIST)
    return fault.message() + "; check the path";
  if (code == ENOSPC || code == EDQUOT || code == EFBIG)
    return fault.message() + "; make room, and run the command again";
  if (code == EACCES || code == EPERM || code == EROFS)
    return fault.message() + "; check the permissions, or use another path";
  return fault.message();
}

}  // namespace

File::File(fs::path path, int flags, std::string_view action)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail(action);
}

File::~File() { ::close(descriptor_); }

void File::fail(std::string_view action) const {
  const std::string reason = explain({errno, std::generic_category()});
  throw Error("{}: cannot {} it: {}", path_.string(), action, reason);
}

std::uint64_t File::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) fail("inspect");
  return static_cast<std::uint64_t>(status.st_size);
}

void File::read(std::uint64_t offset, std::span<std::byte> destination) const {
  while (!destination.empty()) {
    const ssize_t got = retry_if_interrupted(
        [&] { return ::pread(descriptor_, destination.data(), destination.size(), static_cast<off_t>(offset)); });
    if (got < 0) fail("read");
    if (got == 0)
      throw Error("{}: the file is truncated at byte {}; copy or download it again", path_.string(), size());
    destination = destination.subspan(static_cast<std::size_t>(got));
    offset += static_cast<std::uint64_t>(got);
  }
}

std::string File::read(std::uint64_t offset, std::uint64_t length) const {
  std::string bytes(length, '\0');
  read(offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
InputFile::InputFile(fs::path path) : File(std::move(path), O_RDONLY | O_NONBLOCK, "open") {
  struct stat status{};
  if (::fstat(descriptor(), &status) != 0) fail("inspect");
  if (!S_ISREG(status.st_mode)) {
    throw Error("{}: it is {}, not a file", this->path().string(),
                S_ISDIR(status.st_mode) ? "a folder" : "a device or pipe");
  }
}

OutputFile::OutputFile(fs::path path) : File(std::move(path), O_RDWR | O_CREAT | O_APPEND, "create") {}

void OutputFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t put = retry_if_interrupted([&] { return ::write(descriptor(), bytes.data(), bytes.size()); });
    if (put < 0) fail("write");
    bytes.remove_prefix(static_cast<std::size_t>(put));
  }
}

void OutputFile::clear() {
  if (::ftruncate(descriptor(), 0) != 0) fail("empty");
}

void OutputFile::flush() {
  if (::fsync(descriptor()) != 0) fail("write");
}

void OutputFile::publish_as(const fs::path& destination) {
  flush();
  if (::rename(path().c_str(), destination.c_str()) != 0) fail("rename");
}

ScratchFile::ScratchFile(const fs::path& folder)
    : File(unique_name(folder / ".editgauge", ""), O_RDWR | O_CREAT | O_EXCL, "create") {
  ::unlink(path().c_str());
}

void ScratchFile::write(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t put = retry_if_interrupted(
        [&] { return ::pwrite(descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset)); });
    if (put < 0) fail("write");
    bytes.remove_prefix(static_cast<std::size_t>(put));
    offset += static_cast<std::uint64_t>(put);
  }
}

FileLock::FileLock(const fs::path& path) : File(path, fs::is_directory(path) ? O_RDONLY : O_RDWR | O_CREAT, "open") {}

bool FileLock::try_lock() {
  if (::flock(descriptor(), LOCK_EX | LOCK_NB) == 0) return true;
  // Some cluster file systems have no locks. Going without is better than not running there at all.
  return errno != EWOULDBLOCK;
}

void FileLock::lock() {
  if (retry_if_interrupted([&] { return ::flock(descriptor(), LOCK_EX); }) != 0) fail("lock");
}

InputStream::InputStream(fs::path path) : File(std::move(path), O_RDONLY, "open") {}

std::string InputStream::next_piece() const {
  std::string piece(std::size_t{1} << 16, '\0');
  std::size_t filled = 0;
  for (ssize_t got = 1; got > 0 && filled < piece.size(); filled += static_cast<std::size_t>(got)) {
    got = retry_if_interrupted([&] { return ::read(descriptor(), &piece[filled], piece.size() - filled); });
    if (got < 0) fail("read");
  }
  piece.resize(filled);
  return piece;
}

std::string read_file(const fs::path& path) {
  const InputStream stream(path);
  std::string content;
  for (std::string piece; !(piece = stream.next_piece()).empty();) content += piece;
  return content;
}

fs::path unique_name(const fs::path& path, std::string_view suffix) {
  std::random_device random;
  return fmt::format("{}.{:08x}{:08x}{}", path.string(), random(), random(), suffix);
}

void write_file(const fs::path& path, std::string_view content) {
  std::error_code ignored;
  // Also when it leads to a regular file, which the shell has opened and must keep.
  const bool is_a_stream = path.native().starts_with("/dev/std") || path.native().starts_with("/dev/fd/");
  if (is_a_stream || (is_present(path) && !fs::is_regular_file(path, ignored))) {
    OutputFile(path).append(content);
    return;
  }
  const fs::path destination = is_present(path) ? fs::canonical(path) : path;
  if (destination.has_parent_path()) create_folder(destination.parent_path());
  const fs::path draft = unique_name(destination, ".part");
  try {
    OutputFile file(draft);
    file.append(content);
    file.publish_as(destination);
  } catch (...) {
    fs::remove(draft, ignored);
    throw;
  }
}

void create_folder(const fs::path& path) {
  std::error_code fault;
  fs::create_directories(path, fault);
  if (fault) throw Error("{}: cannot create the folder: {}", path.string(), explain(fault));
}

fs::path resolve_path(const fs::path& folder, std::string_view path) {
  const fs::path joined = path.starts_with("~/") ? home_folder() / path.substr(2) : folder / path;
  // ".." must stay: after a symbolic link it does not undo the step before it.
  fs::path resolved;
  for (const fs::path& step : fs::absolute(joined.empty() ? "." : joined)) {
    if (step != "." && !step.empty()) resolved /= step;
  }
  return resolved;
}

std::vector<std::string> short_names(std::span<const fs::path> paths) {
  std::vector<fs::path> rests;
  for (const fs::path& path : paths) rests.push_back(resolve_path({}, path.string()).lexically_normal());
  const std::size_t distinct = std::set(rests.begin(), rests.end()).size();
  std::vector<std::string> names(paths.size());
  do {
    for (std::size_t i = 0; i < paths.size(); ++i) {
      names[i] = rests[i].filename().string() + (names[i].empty() ? "" : "/" + names[i]);
      rests[i] = rests[i].parent_path();
    }
  } while (std::set(names.begin(), names.end()).size() < distinct);
  return names;
}

std::string change_stamp(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return "";
  return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

bool stays_inside(const std::string& relative) {
  const std::filesystem::path path(relative);
  return path.has_filename() && path.is_relative() && relative.find('\0') == std::string::npos &&
         std::ranges::none_of(path, [](const auto& part) { return part == ".." || part == "."; });
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

}  // namespace editgauge
