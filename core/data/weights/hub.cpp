#include "weights/hub.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <editgauge/checkpoint.hpp>
#include <optional>

#include "net/http.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/system.hpp"
#include "support/text.hpp"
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
    const bool is_whole = std::ranges::any_of(hub_weights_names, [&](const char* name) {
      return is_present(snapshot / name) && std::ranges::all_of(Checkpoint::shards_of(snapshot / name), is_present);
    });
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
    for (const fs::path& shard : Checkpoint::shards_of(folder_ / "snapshots" / weights->commit / weights->name))
      add(shard.filename(), weights->commit);
    if (revision != weights->commit) write_file(folder_ / "refs" / revision, weights->commit);
    return folder_ / "snapshots" / weights->commit;
  }

  void add(const std::string& name, const std::string& commit) {
    const fs::path mark_of_absence = folder_ / ".no_exist" / commit / name;
    if (is_present(folder_ / "snapshots" / commit / name) || is_present(mark_of_absence)) return;
    if (const auto file = describe(name, commit)) return store(*file);
    write_file(mark_of_absence, "");
  }

 private:
  [[nodiscard]] HttpRequest request(const std::string& name, const std::string& revision) const {
    return {fmt::format("{}/{}/resolve/{}/{}", settings_.endpoint, id_, fmt::join(split(revision, '/'), "%2F"), name),
            settings_.token};
  }

  [[nodiscard]] HttpResponse head(const HttpRequest& asked) const {
    HttpResponse response;
    persist(settings_.retries, reporter_, [&] { response = http_head(asked); });
    return response;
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
    HttpResponse response = head(request(name, revision));
    // A renamed model redirects within the Hub. A large file redirects to storage, with its facts in this answer.
    for (int hops = 0;
         hops < 5 && response.header("location").starts_with('/') && response.header("x-linked-etag").empty(); ++hops) {
      const std::string host =
          settings_.endpoint.substr(0, settings_.endpoint.find('/', std::string_view("https://").size()));
      response = head({host + response.header("location"), settings_.token});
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
    const auto is_sound = [&](const File& content) {
      return (file.checksum.size() == sha256_length ? sha256(content) : git_blob_id(content)) == file.checksum;
    };
    if (is_present(link)) return;
    editgauge::download({request(file.name, file.commit), file.name,
                         file.name == config_name ? "" : fmt::format("Downloading {} of {}", file.name, id_), file.size,
                         [this](const HttpResponse& response) { check_status(response); }, is_sound},
                        blob, settings_.retries, reporter_);
    // In one step, since the link may dangle, or another machine may be making it too.
    const fs::path draft = unique_name(link, ".part");
    std::error_code no_links_here;
    fs::create_symlink(fs::path("../../blobs") / file.checksum, draft, no_links_here);
    fs::rename(no_links_here ? blob : draft, link);
  }

  std::string id_;
  const HubSettings& settings_;
  Reporter& reporter_;
  fs::path folder_;
};

fs::path folder_from(const std::string& variable, const fs::path& fallback) {
  const auto value = environment_variable(variable);
  return value ? resolve_path({}, *value) : fallback;
}

/// Has a failure of the network say what to do.
template <class Work>
auto with_advice(const std::string& id, Work work) try {
  return work();
} catch (const RateLimited& fault) {
  throw Error("{}: cannot download it: {}. Run the command again later, or set HF_TOKEN, which has a higher limit", id,
              fault.what());
} catch (const TransientError& fault) {
  throw Error(
      "{}: cannot download it: {}. Check the network and run the command again, which resumes; or give a local file "
      "as model_path",
      id, fault.what());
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
  return with_advice(id, [&] { return repository.download(revision); });
}

void add_to_snapshot(const std::string& id, const fs::path& snapshot, const std::string& name,
                     const HubSettings& settings, Reporter& reporter) {
  if (!settings.offline) with_advice(id, [&] { Repository(id, settings, reporter).add(name, snapshot.filename()); });
}

}  // namespace editgauge
