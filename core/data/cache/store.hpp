#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace editgauge {

/// Part of the file's name, so that releases with different formats can share a folder.
constexpr int cache_format_version = 1;

struct CacheSettings {
  std::filesystem::path folder;
  std::uint64_t byte_limit = 2'000'000'000;
  bool is_networked = false;

  /// `folder`, or else EDITGAUGE_CACHE, or else the user's cache folder; with the limit of EDITGAUGE_CACHE_MB.
  static CacheSettings from_environment(const std::string& folder = "");

  /// On a network file system each machine has its own, because locks between machines cannot be trusted there.
  [[nodiscard]] std::filesystem::path file() const;
};

enum class StoreFault : std::uint8_t { damaged, busy, other };

StoreFault fault_of(const std::exception& fault);

/// The cache's file: values by key, of which the least recently used go first. Failures are thrown; Cache hides them.
class Store {
 public:
  static constexpr int patience_ms = 2000;  ///< for a lock

  enum class Mode : std::uint8_t { usual, read_only, start_afresh };

  Store(const CacheSettings& settings, Mode mode);

  /// Nothing also for a value that fails its checksum: SQLite does not notice a flipped bit inside one.
  std::optional<std::string> get(const std::string& key);
  void put(const std::string& key, const std::string& value);

  /// Drops records until no more than `bytes` are in use, and gives the room back. Returns how many it dropped.
  std::int64_t shrink_to(std::uint64_t bytes);

  /// Notes that the values read since the last call were used. Writing, it may fail where reading does not.
  void note_uses();

  std::int64_t records();
  std::uint64_t bytes();

 private:
  std::int64_t number(const char* query) { return database_.execAndGet(query).getInt64(); }
  void create_tables(bool networked);

  SQLite::Database database_;
  std::uint64_t byte_limit_;
  std::uint64_t written_since_shrinking_;
  std::vector<std::int64_t> used_rows_;
};

}  // namespace editgauge
