#include "weights/hub.hpp"

#include <atomic>
#include <future>
#include <thread>

#include "helpers.hpp"
#include "local_server.hpp"
#include "support/hash.hpp"
#include "weights/model_files.hpp"

namespace editgauge::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* commit = "0123456789abcdef0123456789abcdef01234567";
constexpr const char* config_text = "{}\n";
constexpr const char* config_blob_id = "0967ef424bce6791893e9a57bb952f80fd536e93";  // git hash-object

/// Answers as the Hub does: a small file by itself, and a large one by a redirect to another host.
struct FakeHub {
  FakeHub() {
    for (int i = 0; weights.size() < 300'000; ++i) weights += std::to_string(i);
    settings = {
        .endpoint = hub.url(), .cache = folder / "hub", .token = "secret", .retries = {.tries = 3, .first_pause = 1ms}};
  }

  void serve_hub(const httplib::Request& request, httplib::Response& response) {
    ++hub_requests;
    response.status = 404;
    response.set_header("X-Repo-Commit", commit);
    if (outages-- > 0) {
      response.status = outage_status;
      if (!outage_header.first.empty()) response.set_header(outage_header.first, outage_header.second);
    } else if (request.get_header_value("Authorization") != "Bearer secret") {
      response.status = 401;
    } else if (request.path.starts_with("/owner/old-name/")) {
      response.set_redirect("/owner/model/" + request.path.substr(std::string_view("/owner/old-name/").size()), 307);
    } else if (is_for(request, "config.json")) {
      response.status = 200;
      response.set_header("ETag", fmt::format("W/\"{}\"", config_blob_id));
      response.set_content(config_text, "text/plain");
    } else if (is_for(request, weights_name)) {
      response.set_header("X-Linked-ETag", fmt::format("\"{}\"", sha256(weights)));
      response.set_header("X-Linked-Size", std::to_string(weights.size()));
      response.set_redirect(storage.url() + "/blob");
    } else if (const std::string name = fs::path(request.path).filename(); other_files.contains(name)) {
      response.status = 200;
      response.set_header("ETag", sha256(other_files.at(name)));
      response.set_content(other_files.at(name), "text/plain");
    }
  }

  static bool is_for(const httplib::Request& request, const std::string& name) {
    return request.path == "/owner/model/resolve/main/" + name ||
           request.path == fmt::format("/owner/model/resolve/{}/{}", commit, name);
  }

  void serve_storage(const httplib::Request& request, httplib::Response& response) {
    if (request.has_header("Authorization")) token_leaked = true;
    std::this_thread::sleep_for(storage_delay);
    if (ignores_ranges) const_cast<httplib::Request&>(request).ranges.clear();
    const bool corrupt = corruptions-- > 0;
    response.set_content_provider(weights.size(), "application/octet-stream",
                                  [this, corrupt](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                                    std::string piece = weights.substr(offset, std::min(length, bytes_per_connection));
                                    if (corrupt) piece.back() ^= 1;
                                    bytes_served += piece.size();
                                    sink.write(piece.data(), piece.size());
                                    return piece.size() == length;
                                  });
  }

  fs::path snapshot(const std::string& id = "owner/model", const std::string& revision = "main") {
    return hub_snapshot(id, revision, settings, log);
  }

  bool downloads_whole() { return read_file(snapshot() / "model.safetensors") == weights; }
  [[nodiscard]] fs::path blob() const { return folder / "hub/models--owner--model/blobs" / sha256(weights); }

  Folder folder;
  Log log;
  Variable no_proxy{"no_proxy", "127.0.0.1"};
  HubSettings settings;
  std::string weights;
  std::string weights_name = "model.safetensors";
  std::map<std::string, std::string> other_files;
  std::size_t bytes_per_connection = 1 << 30;
  std::chrono::milliseconds storage_delay{0};
  bool ignores_ranges = false;
  int outage_status = 503;
  std::pair<std::string, std::string> outage_header;
  std::atomic<int> outages = 0;
  std::atomic<int> corruptions = 0;
  std::atomic<int> hub_requests = 0;
  std::atomic<std::size_t> bytes_served = 0;
  std::atomic<bool> token_leaked = false;
  LocalServer storage{[this](const auto& request, auto& response) { serve_storage(request, response); }};
  LocalServer hub{[this](const auto& request, auto& response) { serve_hub(request, response); }};
};

TEST_CASE_FIXTURE(FakeHub, "a download lands in the layout of the Hub's own cache") {
  const fs::path model = folder / "hub/models--owner--model";
  CHECK(snapshot() == model / "snapshots" / commit);
  CHECK(read_file(model / "refs/main") == commit);
  CHECK(fs::read_symlink(snapshot() / "model.safetensors") == "../../blobs/" + sha256(weights));
  CHECK(read_file(model / "blobs" / config_blob_id) == config_text);
  CHECK(downloads_whole());
  CHECK(log.done == weights.size());
  CHECK(log.warnings.empty());
}

TEST_CASE_FIXTURE(FakeHub, "a model's shards and other files are fetched once, and a missing shard again") {
  weights_name = "first.safetensors";
  other_files = {
      {"model.safetensors.index.json", R"({"weight_map": {"a": "first.safetensors", "b": "second.safetensors"}})"},
      {"second.safetensors", "more"},
      {"vocab.json", "words"}};
  const auto fetch_all = [&] {
    for (const char* name : {"vocab.json", "merges.txt"})
      add_to_snapshot("owner/model", snapshot() / name, settings, log);
    return read_file(snapshot() / "second.safetensors") + read_file(snapshot() / "vocab.json");
  };
  CHECK(fetch_all() == "morewords");
  CHECK(read_file(snapshot() / "first.safetensors") == weights);
  hub_requests = 0;
  CHECK(fetch_all() == "morewords");
  CHECK(hub_requests == 0);
  fs::remove(snapshot() / "second.safetensors");
  CHECK(fetch_all() == "morewords");
}

TEST_CASE_FIXTURE(FakeHub, "the token goes to the Hub and not to the host that it redirects to") {
  CHECK(downloads_whole());
  CHECK_FALSE(token_leaked);
}

TEST_CASE_FIXTURE(FakeHub, "a cached model needs no network by its branch or its commit") {
  const fs::path first = snapshot();
  hub_requests = 0;
  CHECK(snapshot() == first);
  CHECK(snapshot("owner/model", commit) == first);
  CHECK(hub_requests == 0);
}

TEST_CASE_FIXTURE(FakeHub, "a connection that keeps breaking resumes without fetching a byte twice") {
  bytes_per_connection = 40'000;  // More breaks than tries: those that brought bytes do not count.
  CHECK(downloads_whole());
  CHECK(bytes_served == weights.size());
}

TEST_CASE_FIXTURE(FakeHub, "a download that an earlier process left resumes") {
  folder.write(blob().string() + ".incomplete", weights.substr(0, 1000));
  CHECK(downloads_whole());
  CHECK(bytes_served == weights.size() - 1000);
}

TEST_CASE_FIXTURE(FakeHub, "a server that cannot resume sends the file again from its start") {
  ignores_ranges = true;
  folder.write(blob().string() + ".incomplete", weights.substr(0, 1000));
  CHECK(downloads_whole());
  CHECK(log.warnings.empty());
}

TEST_CASE_FIXTURE(FakeHub, "a short outage is waited out and a long one is an error") {
  outages = 100;
  CHECK(error_of([&] { snapshot(); }) == Has("owner/model", "503", "run the command again"));
  CHECK(hub_requests == settings.retries.tries);
  outages = 2;
  CHECK(downloads_whole());
}

TEST_CASE_FIXTURE(FakeHub, "a rate limit is waited out for as long as its headers say") {
  outage_status = 429;
  outages = 1;
  SUBCASE("Retry-After") { outage_header = {"Retry-After", "1"}; }
  SUBCASE("RateLimit") { outage_header = {"RateLimit", R"("resolvers";r=0;t=1)"}; }
  const auto start = std::chrono::steady_clock::now();
  CHECK(downloads_whole());
  CHECK(std::chrono::steady_clock::now() - start >= 1s);
  CHECK(log.warnings == Has("429", "trying again in 1 s"));
}

TEST_CASE_FIXTURE(FakeHub, "a rate limit uses up no tries and one that lasts for hours is an error at once") {
  outage_status = 429;
  outages = 100;
  outage_header = {"Retry-After", "7200"};
  CHECK(error_of([&] { snapshot(); }) == Has("asks to wait 7200 s", "HF_TOKEN"));
  CHECK(hub_requests == 1);
  outage_header = {};
  outages = 2 * settings.retries.tries;
  CHECK(downloads_whole());
  CHECK(RetryPolicy().longest_wait > 5min);
}

TEST_CASE_FIXTURE(FakeHub, "downloads at once that share no lock each give the whole file") {
  storage_delay = 20ms;
  bytes_per_connection = 30'000;
  create_folder(blob().parent_path());
  std::atomic<int> mismatches = 0;
  const auto is_sound = [&](const File& file) { return sha256(file) == sha256(weights) || ++mismatches < 0; };
  const Download source{{storage.url() + "/blob"}, "blob", "", weights.size(), [](const HttpResponse&) {}, is_sound};
  std::vector<std::future<void>> downloads(3);
  for (auto& one : downloads)
    one = std::async(std::launch::async, [&] { download(source, blob(), settings.retries, log); });
  for (auto& one : downloads) one.get();
  CHECK(mismatches == 0);
  CHECK(read_file(blob()) == weights);
  CHECK(std::distance(fs::directory_iterator(blob().parent_path()), {}) == 1);
}

TEST_CASE_FIXTURE(FakeHub, "bytes that fail their checksum never enter the cache") {
  corruptions = 100;
  CHECK(error_of([&] { snapshot(); }) == Has("model.safetensors does not match its checksum"));
  CHECK_FALSE(fs::exists(blob()));
  corruptions = 1;
  CHECK(downloads_whole());
}

TEST_CASE_FIXTURE(FakeHub, "cached weights that have changed since are an error with the cure") {
  const fs::path file = snapshot() / "model.safetensors";
  CHECK(error_of([&] { verify_cached_blob(file, sha256(weights)); }) == "no error");
  CHECK(error_of([&] { verify_cached_blob(file, sha256("rot")); }) == Has(blob().string(), "delete this file"));
  fs::remove(blob());
  CHECK(downloads_whole());
}

TEST_CASE_FIXTURE(FakeHub, "several downloads at once fetch the weights once") {
  storage_delay = 200ms;
  // Each opens the lock file for itself, as a process would.
  std::vector<std::future<bool>> downloads(3);
  for (auto& download : downloads) download = std::async(std::launch::async, [this] { return downloads_whole(); });
  for (auto& download : downloads) CHECK(download.get());
  CHECK(bytes_served == weights.size());
}

TEST_CASE_FIXTURE(FakeHub, "a renamed model is followed") {
  CHECK(read_file(snapshot("owner/old-name") / "model.safetensors") == weights);
}

TEST_CASE_FIXTURE(FakeHub, "a model that cannot be had says why") {
  CHECK(error_of([&] { snapshot("owner/typo"); }) == Has("owner/typo", "no such file", "check model_path"));
  CHECK(error_of([&] { snapshot("owner/model", "v9"); }) == Has("revision 'v9'"));
  CHECK(error_of([&] { snapshot("owner/model", "../../x"); }) == Has("no branch, tag or commit"));
  settings.token = "";
  CHECK(error_of([&] { snapshot(); }) == Has("gated", "HF_TOKEN"));
  settings.offline = true;
  hub_requests = 0;
  CHECK(error_of([&] { snapshot(); }) == Has("HF_HUB_OFFLINE", "editgauge fetch"));
  CHECK(hub_requests == 0);
}

TEST_CASE("the Hub's settings come from the variables that its own client reads") {
  const Folder folder;
  folder.write("token", "stored\n");
  const Variable home("HF_HOME", folder.path());
  const Variable no_cache("HF_HUB_CACHE", "");
  const Variable no_token("HF_TOKEN", "");
  const Variable endpoint("HF_ENDPOINT", "http://127.0.0.1:1/");
  const Variable offline("HF_HUB_OFFLINE", "True");
  const HubSettings settings = HubSettings::from_environment();
  CHECK(settings.cache == folder / "hub");
  CHECK(settings.token == "stored");
  CHECK(settings.endpoint == "http://127.0.0.1:1");
  CHECK(settings.offline);

  const Variable cache("HF_HUB_CACHE", "/elsewhere");
  const Variable token("HF_TOKEN", "given");
  CHECK(HubSettings::from_environment().cache == "/elsewhere");
  CHECK(HubSettings::from_environment().token == "given");
}

TEST_CASE("weights at a URL go once into torch's cache and only if they match the checksum in their name") {
  const Folder home;
  const Variable torch("TORCH_HOME", home.path());
  const Variable online("HF_HUB_OFFLINE", "0");
  std::atomic<int> requests = 0;
  const LocalServer server([&](const httplib::Request& request, httplib::Response& response) {
    ++requests;
    response.set_content("weights", "text/plain");
    if (request.path.starts_with("/gone")) response.status = 404;
  });
  Log log;
  const auto fetch = [&](const std::string& name) {
    return locate_model(server.url() + "/" + name, "main", log).weights;
  };
  const std::string name = fmt::format("net-{}.pth", sha256("weights").substr(0, 8));
  for (int turn = 0; turn < 2; ++turn) CHECK(fetch("plain.pth#" + name) == home / "hub/checkpoints" / name);
  CHECK(read_file(fetch(name)) == "weights");
  CHECK(requests == 1);

  CHECK(error_of([&] { fetch("net-00000000.pth"); }) == Has("checksum", "hub/checkpoints/net-00000000.pth"));
  CHECK_FALSE(fs::exists(home / "hub/checkpoints/net-00000000.pth"));
  CHECK(error_of([&] { fetch("gone-00000000.pth"); }) == Has("404"));
  CHECK(error_of([&] { fetch("plain.pth"); }) == Has("does not end in a checksum"));
}

TEST_CASE_FIXTURE(FakeHub, "a Hub model without safetensors is taken from its pytorch_model.bin") {
  weights_name = "pytorch_model.bin";
  CHECK(read_file(hub_snapshot("owner/model", "main", settings, log) / weights_name) == weights);
  CHECK_FALSE(needs_download("owner/model", "main", settings));
}

}  // namespace
}  // namespace editgauge::test
