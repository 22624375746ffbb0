#pragma once

#include <cstdint>
#include <editgauge/reporter.hpp>
#include <filesystem>
#include <optional>
#include <string>

#include "weights/hub.hpp"

namespace editgauge {

struct RemoteFile {
  std::string name;
  std::string commit;
  std::string checksum;    ///< SHA-256 for a large file, git's blob id for a small one. It names the blob in the cache.
  std::uint64_t size = 0;  ///< 0 if the server does not say
};

/// One model or data set on the Hub, and its folder in the cache.
class HubRepository {
 public:
  enum class Kind : std::uint8_t { model, dataset };

  HubRepository(Kind kind, std::string id, const HubSettings& settings, Reporter& reporter);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path snapshot(const std::string& commit) const {
    return folder_ / "snapshots" / commit;
  }

  /// The commit that the revision stood for when it was first fetched.
  [[nodiscard]] std::optional<std::string> cached_commit(const std::string& revision) const;
  void remember(const std::string& revision, const std::string& commit) const;

  /// Nothing if there is no such file.
  [[nodiscard]] std::optional<RemoteFile> describe(const std::string& name, const std::string& revision) const;
  void store(const RemoteFile& file) const;

  /// Stores the file, unless it is there already or known to be absent.
  void add(const std::string& name, const std::string& commit) const;

  /// What the Hub's API says of a data set: its `sha`, and its files as `siblings`.
  [[nodiscard]] Json facts(const std::string& revision) const;

  /// Has a failure of the network say what to do.
  template <class Work>
  auto with_advice(Work work) const try {
    return work();
  } catch (const RateLimited& fault) {
    throw Error("{}: cannot download it: {}. Run the command again later, or set HF_TOKEN, which has a higher limit",
                id_, fault.what());
  } catch (const TransientError& fault) {
    throw Error(
        "{}: cannot download it: {}. Check the network and run the command again, which resumes; or give a local file "
        "as {}",
        id_, fault.what(), option());
  }

 private:
  [[nodiscard]] const char* option() const { return kind_ == Kind::model ? "model_path" : "--pairs"; }
  [[nodiscard]] std::string page() const;
  [[nodiscard]] HttpRequest request(const std::string& name, const std::string& revision) const;
  [[nodiscard]] HttpResponse head(const HttpRequest& asked) const;
  void check_status(const HttpResponse& response) const;

  Kind kind_;
  std::string id_;
  const HubSettings& settings_;
  Reporter& reporter_;
  std::filesystem::path folder_;
};

}  // namespace editgauge
