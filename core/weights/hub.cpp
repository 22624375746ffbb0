#include "weights/hub.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <thread>

#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/system.hpp"
#include "support/text.hpp"
#include "weights/http.hpp"
#include "weights/hub_id.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

constexpr const char* config_name = "config.json";
constexpr std::size_t sha1_length = 40;
constexpr std::size_t sha256_length = 64;

struct RemoteFile {
  std::string name;
  std::string commit;
  std::string checksum;    ///< SHA-256 for a large file, git's blob id for a small one. It names the blob in the cache.
  std::uint64_t size = 0;  ///< 0 if the server does not say
};

std::string unquote_etag(std::string etag) {
  if (etag.starts_with("W/")) etag.erase(0, 2);
  std::erase(etag, '"');
  return etag;
}

/// One model on the Hub, and its folder in the cache.
class Repository {
 public:
  Repository(std::string id, const HubSettings& settings, Reporter& reporter)
      : id_(std::move(id)),
        settings_(settings),
        reporter_(reporter),
        folder_(settings.cache / fmt::format("models--{}", fmt::join(split(id_, '/'), "--"))) {}

  [[nodiscard]] std::optional<fs::path> find_cached(const std::string& revision) const {
    const fs::path ref = folder_ / "refs" / revision;
    const std::string commit = is_present(ref) ? std::string(trim(read_file(ref))) : revision;
    const fs::path snapshot = folder_ / "snapshots" / commit;
    const bool is_whole =
        std::ranges::any_of(hub_weights_names, [&](const char* name) { return is_present(snapshot / name); });
    return is_hexadecimal(commit, sha1_length) && is_whole ? std::optional(snapshot) : std::nullopt;
  }

  fs::path download(const std::string& revision) {
    std::optional<RemoteFile> weights;
    for (const char* name : hub_weights_names) weights = weights ? weights : describe(name, revision);
    if (!weights) {
      throw Error(
          "{0}: there is no such file or folder, and the Hub has no {1} under that id at the revision '{2}'; "
          "check model_path and revision",
          id_, hub_weights_names.front(), revision);
    }
    // The weights come last, because they are what marks a snapshot as whole.
    if (const auto config = describe(config_name, weights->commit)) store(*config);
    store(*weights);
    if (revision != weights->commit) write_ref(revision, *weights);
    return folder_ / "snapshots" / weights->commit;
  }

 private:
  [[nodiscard]] HttpRequest request(const std::string& name, const std::string& revision) const {
    return {fmt::format("{}/{}/resolve/{}/{}", settings_.endpoint, id_, fmt::join(split(revision, '/'), "%2F"), name),
            settings_.token};
  }

  /// Calls `attempt` until it passes. A try after which `received_` has set a new record does not count.
  template <class Attempt>
  auto persist(Attempt attempt) {
    std::uint64_t record = received_;
    for (int failures = 1;; ++failures) {
      try {
        return attempt();
      } catch (const TransientError& fault) {
        if (received_ > record) failures = 1;
        record = std::max(record, received_);
        if (failures >= settings_.tries) {
          throw Error(
              "{}: cannot download it: {}. Check the network and run the command again, which resumes; or give "
              "a local file as model_path",
              id_, fault.what());
        }
        reporter_.warn(fmt::format("{}; trying again", fault.what()));
        std::this_thread::sleep_for(settings_.first_pause * (1 << (failures - 1)));
      }
    }
  }

  void check_status(const HttpResponse& response) const {
    if (response.status == 401 || response.status == 403) {
      throw Error(
          "{0}: there is no such file or folder, and the Hub refuses that id (status {1}). Check model_path; for a "
          "private or gated model, get access at {2}/{0} and set HF_TOKEN",
          id_, response.status, settings_.endpoint);
    }
    if (response.status >= 400) throw Error("{}: the Hub answered {}; check HF_ENDPOINT", id_, response.status);
  }

  std::optional<RemoteFile> describe(const std::string& name, const std::string& revision) {
    HttpResponse response = persist([&] { return http_head(request(name, revision)); });
    // A renamed model redirects within the Hub. A large file redirects to storage, with its facts in this answer.
    for (int hops = 0;
         hops < 5 && response.header("location").starts_with('/') && response.header("x-linked-etag").empty(); ++hops) {
      const std::string host =
          settings_.endpoint.substr(0, settings_.endpoint.find('/', std::string_view("https://").size()));
      response = persist([&] { return http_head({host + response.header("location"), settings_.token}); });
    }
    if (response.status == 404) return std::nullopt;
    check_status(response);

    const bool linked = !response.header("x-linked-etag").empty();
    const std::string size = response.header(response.status == 200 ? "content-length" : "x-linked-size");
    RemoteFile file{.name = name,
                    .commit = response.header("x-repo-commit"),
                    .checksum = unquote_etag(response.header(linked ? "x-linked-etag" : "etag")),
                    .size = parse_number<std::uint64_t>(size).value_or(0)};
    if (!is_hexadecimal(file.commit, sha1_length) ||
        !(is_hexadecimal(file.checksum, sha256_length) || is_hexadecimal(file.checksum, sha1_length))) {
      throw Error("{}: {} gave no commit and checksum, so it is not the Hub; check HF_ENDPOINT and the proxy", id_,
                  settings_.endpoint);
    }
    return file;
  }

  /// The same lock that huggingface_hub takes.
  [[nodiscard]] fs::path lock_path(const RemoteFile& file) const {
    const fs::path locks = settings_.cache / ".locks" / folder_.filename();
    create_folder(locks);
    return locks / (file.checksum + ".lock");
  }

  void store(const RemoteFile& file) {
    const fs::path blob = folder_ / "blobs" / file.checksum;
    const fs::path link = folder_ / "snapshots" / file.commit / file.name;
    create_folder(blob.parent_path());
    create_folder(link.parent_path());

    FileLock lock(lock_path(file));
    if (!lock.try_lock()) {
      reporter_.note(fmt::format("Waiting for another process that is downloading {}", id_));
      lock.lock();
    }
    if (!is_present(blob)) {
      OutputFile partial(blob.string() + ".incomplete");
      persist([&] { fill(partial, file); });
      partial.publish_as(blob);
    }
    if (is_present(link)) return;
    fs::remove(link);  // It may dangle.
    std::error_code no_links_here;
    fs::create_symlink(fs::path("../../blobs") / file.checksum, link, no_links_here);
    if (no_links_here) fs::rename(blob, link);
  }

  void fill(OutputFile& partial, const RemoteFile& file) {
    const std::string task = fmt::format("Downloading {} of {}", file.name, id_);
    if (file.size == 0 || partial.size() < file.size) {
      const HttpResponse response = http_get(
          request(file.name, file.commit), partial.size(), [&](std::uint64_t position, std::string_view piece) {
            if (position == 0) partial.clear();
            partial.append(piece);
            received_ = position + piece.size();
            if (file.name != config_name) reporter_.progress({task, Progress::Unit::bytes, received_, file.size});
          });
      const bool had_it_all = response.status == 416;
      if (!had_it_all) check_status(response);
    }
    if ((file.checksum.size() == sha256_length ? sha256(partial) : git_blob_id(partial)) != file.checksum) {
      partial.clear();
      throw TransientError("{} does not match its checksum", file.name);
    }
  }

  void write_ref(const std::string& revision, const RemoteFile& weights) const {
    const fs::path ref = folder_ / "refs" / revision;
    create_folder(ref.parent_path());
    FileLock lock(lock_path(weights));
    if (!lock.try_lock()) lock.lock();
    OutputFile partial(folder_ / "blobs" / (weights.checksum + ".ref.incomplete"));
    partial.clear();
    partial.append(weights.commit);
    partial.publish_as(ref);
  }

  std::string id_;
  const HubSettings& settings_;
  Reporter& reporter_;
  fs::path folder_;
  std::uint64_t received_ = 0;
};

fs::path folder_from(const std::string& variable, const fs::path& fallback) {
  const auto value = environment_variable(variable);
  return value ? resolve_path({}, *value) : fallback;
}

}  // namespace

HubSettings HubSettings::from_environment() {
  const fs::path home = folder_from("HF_HOME", cache_home() / "huggingface");
  const std::string offline = lower_case(environment_variable("HF_HUB_OFFLINE").value_or(""));
  HubSettings settings{.cache = folder_from("HF_HUB_CACHE", folder_from("HUGGINGFACE_HUB_CACHE", home / "hub")),
                       .offline = offline == "1" || offline == "true" || offline == "yes" || offline == "on"};
  settings.endpoint = environment_variable("HF_ENDPOINT").value_or(settings.endpoint);
  while (settings.endpoint.ends_with('/')) settings.endpoint.pop_back();
  if (const auto token = environment_variable("HF_TOKEN")) {
    settings.token = trim(*token);
  } else if (const fs::path file = folder_from("HF_TOKEN_PATH", home / "token"); ::access(file.c_str(), R_OK) == 0) {
    settings.token = trim(read_file(file));
  }
  return settings;
}

bool needs_download(const std::string& id, const std::string& revision, const HubSettings& settings) {
  Reporter silent;
  return !settings.offline && is_hub_revision(revision) && !Repository(id, settings, silent).find_cached(revision);
}

fs::path hub_snapshot(const std::string& id, const std::string& revision, const HubSettings& settings,
                      Reporter& reporter) {
  if (!is_hub_revision(revision)) throw Error("{}: the revision '{}' is no branch, tag or commit", id, revision);
  Repository repository(id, settings, reporter);
  if (const auto snapshot = repository.find_cached(revision)) return *snapshot;
  if (settings.offline) {
    throw Error(
        "{}: there is no such file or folder, the Hub model's revision '{}' is not in {}, and HF_HUB_OFFLINE is set; "
        "check model_path, or run `editgauge fetch CONFIG` with a network first",
        id, revision, settings.cache.string());
  }
  return repository.download(revision);
}

}  // namespace editgauge
