#include "cache/cache.hpp"

#include <editgauge/error.hpp>
#include <editgauge/stage.hpp>

#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// Waiting for a lock on every pair would cost more than the cache saves.
constexpr std::chrono::seconds pause_after_failure{30};
constexpr std::size_t hits_between_notes = 1000;

/// The records of one topic lie together in the index, so that a pair touches one page of it however large it grows.
std::string digest_of(const std::string& key, std::string_view topic) {
  return sha256(topic).substr(0, 8) + sha256(key + std::string(topic)).substr(0, 32);
}

}  // namespace

Cache::Cache(std::optional<CacheSettings> settings, Reporter& reporter)
    : settings_(std::move(settings)), reporter_(reporter) {}

Cache::~Cache() {
  if (store_) attempt(no_writes_before_, [](Store& store) { store.note_uses(); });
}

void Cache::open(Store::Mode mode) {
  try {
    create_folder(settings_->folder);
    store_.emplace(*settings_, mode);
  } catch (const SQLite::Exception& fault) {
    if (fault_of(fault) != StoreFault::other || !is_present(settings_->file())) throw;
    store_.emplace(*settings_, Store::Mode::read_only);
  }
}

template <class Work>
void Cache::attempt(Clock::time_point& not_before, Work work) {
  const Stage stage("cache");
  const std::scoped_lock lock(mutex_);
  for (auto mode = Store::Mode::usual; settings_ && Clock::now() >= not_before; mode = Store::Mode::start_afresh) {
    try {
      if (!store_ || mode == Store::Mode::start_afresh) open(mode);
      work(*store_);
      return;
    } catch (const std::exception& fault) {
      const bool mends = fault_of(fault) == StoreFault::damaged && !std::exchange(has_started_afresh_, true);
      warn_once(fmt::format("{}: {}; {}", settings_->file().string(), fault.what(),
                            mends ? "this cache is damaged, and starts afresh"
                                  : "the run goes on, but its scores may not be kept. --cache names another folder"));
      if (mends) continue;
      not_before = Clock::now() + pause_after_failure;
      if (!store_) no_reads_before_ = no_writes_before_ = not_before;
    }
  }
}

void Cache::warn_once(const std::string& message) {
  if (std::exchange(last_warning_, message) != message) reporter_.warn(message);
}

std::optional<Json> Cache::get(const std::string& key, std::string_view topic) {
  if (!enabled()) return std::nullopt;
  const std::string digest = digest_of(key, topic);
  std::optional<std::string> text;
  bool is_time_to_note = false;
  attempt(no_reads_before_, [&](Store& store) {
    text = store.get(digest);
    is_time_to_note = text && ++hits_ % hits_between_notes == 0;
  });
  if (is_time_to_note) attempt(no_writes_before_, [](Store& store) { store.note_uses(); });
  return text ? std::optional(Json::parse(*text)) : std::nullopt;
}

void Cache::put(const std::string& key, const Json& value, std::string_view topic) {
  if (!enabled()) return;
  const std::string digest = digest_of(key, topic);
  const std::string text = to_text(value);
  attempt(no_writes_before_, [&](Store& store) { store.put(digest, text); });
}

}  // namespace editgauge
