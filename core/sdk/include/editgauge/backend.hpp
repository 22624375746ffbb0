#pragma once

#include <editgauge/checkpoint.hpp>
#include <editgauge/error.hpp>
#include <editgauge/model.hpp>
#include <editgauge/options.hpp>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

struct ModelRequest {
  /// One of `files`. Throws if the model lacks it.
  [[nodiscard]] const std::filesystem::path& file(const std::string& name) const {
    if (files.contains(name)) return files.at(name);
    throw Error("{}: the model also needs {}; put that file beside it", weights.string(), name);
  }

  std::optional<Checkpoint> checkpoint{};  ///< none without weights, or for a file of the manifest's `suffixes`
  std::optional<std::filesystem::path> hub_config{};  ///< the config.json of a model in the Hub's layout
  Options options{};                                  ///< see model_options()
  int threads = 1;
  /// Tells the user of something that costs speed but no result. The model may keep it, and call it on any thread.
  std::function<void(std::string_view)> warn = [](std::string_view) {};
  int local_rank = 0;  ///< among the processes that share this machine's GPUs, which should each take their own
  std::filesystem::path weights{};                       ///< the file that `model_path` stands for
  std::map<std::string, std::filesystem::path> files{};  ///< those of the manifest's `files` that the model has
  Options backend_options{};                             ///< see Backend::options()
};

/// What a request comes to. Requests for the same weights with equal plans share one model.
struct ModelPlan {
  std::string architecture{};  ///< tells apart all networks that the same weights could be loaded into
  std::string device = "cpu";
  std::string precision = "fp32";
  int images_at_once = 1;  ///< how many calls of `encode` it takes to keep the device busy
};

/// Makes models of one interface. Its library is opened only when a config needs it.
class Backend {
 public:
  virtual ~Backend() = default;

  /// What a config may set under `backend_options`. They enter the fingerprint. A file belongs in the manifest instead.
  [[nodiscard]] virtual std::vector<Option> options() const { return {}; }

  /// Settles what `auto` means, and throws for a request that cannot be met. Reads no tensor.
  [[nodiscard]] virtual ModelPlan plan(const ModelRequest& request) const = 0;

  [[nodiscard]] virtual std::unique_ptr<Model> load(const ModelRequest& request) const = 0;
};

}  // namespace editgauge
