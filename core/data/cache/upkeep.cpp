#include "cache/upkeep.hpp"

#include <chrono>
#include <editgauge/error.hpp>
#include <set>

#include "support/files.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> other_files(const CacheSettings& settings) {
  std::set<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(settings.folder, absent)) {
    const bool is_a_cache =
        entry.path().filename().string().starts_with("scores-v") && entry.path().extension() == ".sqlite";
    if (is_a_cache && entry.path() != settings.file()) files.insert(entry.path());
  }
  return files;
}

/// Creates nothing.
template <class Work>
void with_store(const CacheSettings& settings, Store::Mode mode, Work work) {
  if (!is_present(settings.file())) return;
  try {
    Store store(settings, mode);
    work(store);
  } catch (const SQLite::Exception& fault) {
    throw Error("{}: {}; {}", settings.file().string(), fault.what(),
                fault_of(fault) == StoreFault::damaged ? "`editgauge cache prune --all` starts it afresh"
                                                       : "try again when it is free and writable");
  }
}

}  // namespace

Json describe_cache(const CacheSettings& settings) {
  Json facts{
      {"file", settings.file()},           {"format_version", cache_format_version}, {"records", 0}, {"bytes", 0},
      {"byte_limit", settings.byte_limit}, {"other_files", other_files(settings)}};
  with_store(settings, Store::Mode::usual,
             [&](Store& store) { facts.update({{"records", store.records()}, {"bytes", store.bytes()}}); });
  return facts;
}

Json prune_cache(const CacheSettings& settings, std::uint64_t bytes) {
  std::int64_t dropped = 0;
  try {
    with_store(settings, Store::Mode::usual, [&](Store& store) { dropped = store.shrink_to(bytes); });
  } catch (const Error&) {
    if (bytes > 0) throw;
    with_store(settings, Store::Mode::start_afresh, [](Store& /*empty*/) {});
  }
  int removed = 0;
  for (const fs::path& file : other_files(settings)) {
    if (bytes > 0 && fs::file_time_type::clock::now() - fs::last_write_time(file) < std::chrono::days(30)) continue;
    for (const char* suffix : {"", "-wal", "-shm", "-journal"}) fs::remove(file.string() + suffix);
    ++removed;
  }
  return {{"records_dropped", dropped}, {"files_removed", removed}};
}

}  // namespace editgauge
