#include "cache/store.hpp"

#include <SQLiteCpp/VariadicBind.h>
#include <fmt/ranges.h>
#include <sqlite3.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <editgauge/error.hpp>
#include <thread>

#include "support/files.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Only file systems that are known to be local count as that.
bool is_networked(fs::path folder) {
  constexpr auto local = std::to_array<std::uint32_t>({
      0xef53,
      0x58465342,
      0x9123683e,
      0x2fc12fc1,
      0xf2f52010,
      0xca451a4e,  // ext, XFS, Btrfs, ZFS, F2FS, bcachefs
      0x01021994,
      0x858458f6,
      0x794c7630,
      0xf15f,  // tmpfs, ramfs, overlay, eCryptfs
  });
  struct statfs status{};
  while (::statfs(folder.c_str(), &status) != 0 && folder.has_relative_path()) folder = folder.parent_path();
  return std::ranges::find(local, static_cast<std::uint32_t>(status.f_type)) == local.end();
}

std::int64_t checksum(const std::string& key, const std::string& value) {
  return static_cast<std::int64_t>(
      XXH3_64bits_withSeed(value.data(), value.size(), XXH3_64bits(key.data(), key.size())));
}

/// Coarse, so that reading a value again soon needs no write.
std::int64_t this_hour() { return std::chrono::system_clock::now().time_since_epoch() / 1h; }

/// One that is only read takes no locks, so its folder need not be writable.
SQLite::Database open_database(const std::string& file, bool read_only) {
  if (!read_only) return {file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, Store::patience_ms};
  std::string uri = "file:";
  for (const char letter : file)
    uri += letter == '%' || letter == '?' || letter == '#' ? fmt::format("%{:02x}", letter) : std::string(1, letter);
  return {uri + "?immutable=1", SQLite::OPEN_READONLY | SQLite::OPEN_URI};
}

}  // namespace

StoreFault fault_of(const std::exception& fault) {
  const auto* of_sqlite = dynamic_cast<const SQLite::Exception*>(&fault);
  const int code = of_sqlite != nullptr ? of_sqlite->getErrorCode() : SQLITE_OK;
  // Our statements are sound, so a plain error means that the schema is not ours.
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR) return StoreFault::damaged;
  return code == SQLITE_BUSY || code == SQLITE_LOCKED || code == SQLITE_PROTOCOL ? StoreFault::busy : StoreFault::other;
}

CacheSettings CacheSettings::from_environment(const std::string& folder) {
  const std::string named = folder.empty() ? environment_variable("EDITGAUGE_CACHE").value_or("") : folder;
  CacheSettings settings{.folder = named.empty() ? cache_home() / "editgauge" / "scores" : resolve_path({}, named)};
  settings.is_networked = editgauge::is_networked(settings.folder);
  if (const auto text = environment_variable("EDITGAUGE_CACHE_MB")) {
    const auto megabytes = parse_number<std::uint32_t>(*text);
    if (!megabytes) throw Error("EDITGAUGE_CACHE_MB is '{}', but must be a whole number of megabytes", *text);
    settings.byte_limit = std::uint64_t{*megabytes} * 1'000'000;
  }
  return settings;
}

fs::path CacheSettings::file() const {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  return folder / fmt::format("scores-v{}{}{}.sqlite", cache_format_version, is_networked ? "-" : "",
                              is_networked ? host.data() : "");
}

Store::Store(const CacheSettings& settings, Mode mode)
    : database_(open_database(settings.file(), mode == Mode::read_only)),
      byte_limit_(settings.byte_limit),
      written_since_shrinking_(byte_limit_) {
  if (mode == Mode::start_afresh) {  // In place, so that other connections stay valid.
    sqlite3_db_config(database_.getHandle(), SQLITE_DBCONFIG_RESET_DATABASE, 1, nullptr);
    database_.exec("VACUUM");
    sqlite3_db_config(database_.getHandle(), SQLITE_DBCONFIG_RESET_DATABASE, 0, nullptr);
  }
  if (mode == Mode::read_only) return;
  // When runs start together on a new file, SQLite fails one at once rather than risk a deadlock by waiting.
  for (const auto start = std::chrono::steady_clock::now();; std::this_thread::sleep_for(10ms)) {
    try {
      create_tables(settings.is_networked);
      return;
    } catch (const SQLite::Exception& fault) {
      if (fault_of(fault) != StoreFault::busy || std::chrono::steady_clock::now() - start > 1ms * patience_ms) throw;
    }
  }
}

void Store::create_tables(bool networked) {
  // Setting this writes, even if nothing changes, and it only has an effect on a new file.
  if (number("PRAGMA page_count") == 0) database_.exec("PRAGMA auto_vacuum = INCREMENTAL");
  // A write-ahead log makes a commit survive the process without waiting for the disk, but needs shared memory.
  database_.exec(
      fmt::format("PRAGMA journal_mode = {}; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 8000000;"
                  "CREATE TABLE IF NOT EXISTS records (key BLOB NOT NULL UNIQUE, used INTEGER NOT NULL, checksum "
                  "INTEGER NOT NULL, value BLOB NOT NULL);"
                  "CREATE INDEX IF NOT EXISTS records_by_use ON records (used);",
                  networked ? "TRUNCATE" : "WAL"));
}

std::optional<std::string> Store::get(const std::string& key) {
  SQLite::Statement query(database_, "SELECT value, checksum, used, rowid FROM records WHERE key = CAST(? AS BLOB)");
  query.bind(1, key);
  if (!query.executeStep()) return std::nullopt;
  std::string value = query.getColumn(0).getString();
  if (query.getColumn(1).getInt64() != checksum(key, value)) return std::nullopt;
  if (query.getColumn(2).getInt64() != this_hour()) used_rows_.push_back(query.getColumn(3).getInt64());
  return value;
}

void Store::put(const std::string& key, const std::string& value) {
  SQLite::Statement insert(database_, "INSERT OR REPLACE INTO records VALUES (CAST(? AS BLOB), ?, ?, CAST(? AS BLOB))");
  SQLite::bind(insert, key, this_hour(), checksum(key, value), value);
  insert.exec();
  constexpr std::uint64_t overhead = 100;
  written_since_shrinking_ += 2 * key.size() + value.size() + overhead;
  // A tenth of the limit is kept free, and looked at again when half of that may have filled.
  if (written_since_shrinking_ < byte_limit_ / 20) return;
  written_since_shrinking_ = 0;
  note_uses();
  shrink_to(byte_limit_ / 10 * 9);
}

void Store::note_uses() {
  const std::vector<std::int64_t> rows = std::exchange(used_rows_, {});
  if (!rows.empty())
    database_.exec(fmt::format("UPDATE records SET used = {} WHERE rowid IN ({})", this_hour(), fmt::join(rows, ",")));
}

std::int64_t Store::shrink_to(std::uint64_t limit) {
  std::int64_t dropped = 0;
  for (std::int64_t left = bytes() > limit ? records() : 0; left > 0 && bytes() > limit;) {
    const std::int64_t batch = std::clamp<std::int64_t>(left / 50, 1, 1000);
    database_.exec(fmt::format(
        "DELETE FROM records WHERE rowid IN (SELECT rowid FROM records ORDER BY used, rowid LIMIT {})", batch));
    left -= batch;
    dropped += batch;
  }
  if (dropped > 0) database_.exec("PRAGMA incremental_vacuum");
  return dropped;
}

std::int64_t Store::records() { return number("SELECT count(*) FROM records"); }

std::uint64_t Store::bytes() {
  const std::int64_t pages = number("PRAGMA page_count") - number("PRAGMA freelist_count");
  return static_cast<std::uint64_t>(pages * number("PRAGMA page_size"));
}

}  // namespace editgauge
