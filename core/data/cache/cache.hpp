#pragma once

#include <chrono>
#include <editgauge/json.hpp>
#include <editgauge/reporter.hpp>
#include <mutex>
#include <optional>
#include <string>

#include "cache/store.hpp"

namespace editgauge {

/// Keeps results from one run to the next, for any number of threads and processes. It never throws: a cache that is
/// damaged, locked or read-only is a warning and a miss.
class Cache {
 public:
  /// Without settings, it keeps nothing.
  Cache(std::optional<CacheSettings> settings, Reporter& reporter);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache();

  [[nodiscard]] bool enabled() const { return settings_.has_value(); }

  /// How long locks can hold up a thread before the cache gives up on opening, reading and writing.
  [[nodiscard]] std::chrono::milliseconds longest_wait() const {
    return std::chrono::milliseconds(enabled() ? 3 * Store::patience_ms : 0);
  }

  /// A key and a topic are text of any length, which together spell out everything that the value depends on.
  /// Records that are used together should share a topic.
  std::optional<Json> get(const std::string& key, std::string_view topic = {});
  void put(const std::string& key, const Json& value, std::string_view topic = {});

 private:
  using Clock = std::chrono::steady_clock;

  /// Runs `work` on the store, unless that kind of access has failed lately.
  template <class Work>
  void attempt(Clock::time_point& not_before, Work work);
  void open(Store::Mode mode);
  void warn_once(const std::string& message);

  std::optional<CacheSettings> settings_;
  Reporter& reporter_;
  std::mutex mutex_;
  std::optional<Store> store_;
  Clock::time_point no_reads_before_;
  Clock::time_point no_writes_before_;
  std::size_t hits_ = 0;
  bool has_started_afresh_ = false;
  std::string last_warning_;
};

}  // namespace editgauge
