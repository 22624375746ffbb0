#include "weights/hub_repository.hpp"

#include <fmt/ranges.h>

#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "weights/hub_id.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t sha1_length = 40;
constexpr std::size_t sha256_length = 64;

std::string unquote_etag(std::string etag) {
  if (etag.starts_with("W/")) etag.erase(0, 2);
  std::erase(etag, '"');
  return etag;
}

}  // namespace

HubRepository::HubRepository(Kind kind, std::string id, const HubSettings& settings, Reporter& reporter)
    : kind_(kind),
      id_(std::move(id)),
      settings_(settings),
      reporter_(reporter),
      folder_(settings.cache /
              fmt::format("{}--{}", kind == Kind::model ? "models" : "datasets", fmt::join(split(id_, '/'), "--"))) {}

std::optional<std::string> HubRepository::cached_commit(const std::string& revision) const {
  const fs::path ref = folder_ / "refs" / revision;
  const std::string commit = is_present(ref) ? std::string(trim(read_file(ref))) : revision;
  return is_hexadecimal(commit, sha1_length) ? std::optional(commit) : std::nullopt;
}

void HubRepository::remember(const std::string& revision, const std::string& commit) const {
  if (revision != commit) write_file(folder_ / "refs" / revision, commit);
}

void HubRepository::add(const std::string& name, const std::string& commit) const {
  const fs::path mark_of_absence = folder_ / ".no_exist" / commit / name;
  if (is_present(snapshot(commit) / name) || is_present(mark_of_absence)) return;
  if (const auto file = describe(name, commit)) return store(*file);
  write_file(mark_of_absence, "");
}

Json HubRepository::facts(const std::string& revision) const {
  const HttpRequest asked{fmt::format("{}/api/datasets/{}/revision/{}", settings_.endpoint, id_, url_escaped(revision)),
                          settings_.token};
  std::string body;
  persist(settings_.retries, reporter_, [&] {
    const HttpResponse response =
        http_get(asked, 0, [&](std::uint64_t place, std::string_view piece) { body.erase(place).append(piece); });
    if (response.status == 404)
      throw Error("{}: the Hub has no such data set at the revision '{}'; check the address", id_, revision);
    check_status(response);
  });
  Json found = Json::parse(body, nullptr, false);
  if (is_hexadecimal(plain_text(member_or_null(found, "sha")), sha1_length) && found["siblings"].is_array())
    return found;
  throw Error("{}: {} gave no commit and files, so it is not the Hub; check HF_ENDPOINT and the proxy", id_,
              settings_.endpoint);
}

std::string HubRepository::page() const {
  return fmt::format("{}/{}{}", settings_.endpoint, kind_ == Kind::model ? "" : "datasets/", id_);
}

HttpRequest HubRepository::request(const std::string& name, const std::string& revision) const {
  std::string url = fmt::format("{}/resolve/{}", page(), url_escaped(revision));
  for (const std::string& part : split(name, '/')) url += "/" + url_escaped(part);
  return {url, settings_.token};
}

HttpResponse HubRepository::head(const HttpRequest& asked) const {
  HttpResponse response;
  persist(settings_.retries, reporter_, [&] { response = http_head(asked); });
  return response;
}

void HubRepository::check_status(const HttpResponse& response) const {
  if (response.status == 401 || response.status == 403) {
    throw Error(
        "{}: there is no such file or folder, and the Hub refuses that id (status {}). Check {}; for a private or "
        "gated {}, get access at {} and set HF_TOKEN",
        id_, response.status, option(), kind_ == Kind::model ? "model" : "data set", page());
  }
  if (response.status >= 400) throw Error("{}: the Hub answered {}; check HF_ENDPOINT", id_, response.status);
}

std::optional<RemoteFile> HubRepository::describe(const std::string& name, const std::string& revision) const {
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

void HubRepository::store(const RemoteFile& file) const {
  const fs::path blob = folder_ / "blobs" / file.checksum;
  const fs::path link = snapshot(file.commit) / file.name;
  create_folder(blob.parent_path());
  create_folder(link.parent_path());

  // The same lock that huggingface_hub takes.
  const fs::path locks = settings_.cache / ".locks" / folder_.filename();
  create_folder(locks);
  FileLock lock(locks / (file.checksum + ".lock"));
  if (!lock.try_lock()) {
    reporter_.note(fmt::format("Waiting for another process that is downloading {}", id_));
    lock.lock();
  }
  const auto is_sound = [&](const File& content) {
    return (file.checksum.size() == sha256_length ? sha256(content) : git_blob_id(content)) == file.checksum;
  };
  if (is_present(link)) return;
  editgauge::download({request(file.name, file.commit), file.name,
                       file.name.ends_with("config.json") ? "" : fmt::format("Downloading {} of {}", file.name, id_),
                       file.size, [this](const HttpResponse& response) { check_status(response); }, is_sound},
                      blob, settings_.retries, reporter_);
  // In one step, since the link may dangle, or another machine may be making it too.
  const fs::path draft = unique_name(link, ".part");
  std::error_code no_links_here;
  fs::create_symlink(blob.lexically_relative(link.parent_path()), draft, no_links_here);
  fs::rename(no_links_here ? blob : draft, link);
}

}  // namespace editgauge
