#include "weights/model_files.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <editgauge/error.hpp>
#include <set>

#include "support/files.hpp"
#include "weights/hub.hpp"
#include "weights/hub_id.hpp"
#include "weights/torch_hub.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

fs::path weights_in(const fs::path& folder) {
  for (const char* name : hub_weights_names) {
    if (is_present(folder / name)) return folder / name;
  }
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (const std::string name = entry.path().filename(); has_checkpoint_suffix(name)) names.insert(name);
  }
  if (names.empty()) {
    throw Error("{}: the folder holds no .safetensors, .pt, .pth or .onnx file; check model_path", folder.string());
  }
  if (names.size() > 1) {
    throw Error("{}: the folder holds several checkpoints ({}); name one in model_path", folder.string(),
                fmt::join(names, ", "));
  }
  return folder / *names.begin();
}

ModelFiles files_at(const fs::path& path) {
  if (!is_present(path)) {
    throw Error(
        "{}: there is no such file or folder. Set model_path to a checkpoint, or to a Hub id such as "
        "facebook/sam2.1-hiera-large",
        path.string());
  }
  ModelFiles files{.weights = fs::is_directory(path) ? weights_in(path) : path};
  // Beside a file of any other name, a config.json may be about something else.
  const fs::path config = files.weights.parent_path() / config_name_for(files.weights.filename());
  if (std::ranges::count(hub_weights_names, files.weights.filename()) > 0 && is_present(config))
    files.hub_config = config;
  return files;
}

}  // namespace

ModelFiles locate_model(const std::string& model_path, const std::string& revision, Reporter& reporter) {
  if (is_url(model_path)) return {.weights = fetch_to_torch_hub(model_path, reporter)};
  if (!is_hub_id(model_path)) return files_at(model_path);
  return files_at(hub_snapshot(model_path, revision, HubSettings::from_environment(), reporter));
}

std::map<std::string, fs::path> files_beside(const fs::path& weights, const std::string& model_path,
                                             const std::vector<std::string>& names, Reporter& reporter) {
  std::map<std::string, fs::path> files;
  for (const std::string& name : names) {
    const fs::path file =
        name.starts_with('*') ? fs::path(weights.string() + name.substr(1)) : weights.parent_path() / name;
    if (is_hub_id(model_path)) add_to_snapshot(model_path, file, HubSettings::from_environment(), reporter);
    if (is_present(file)) files[name] = file;
  }
  return files;
}

void verify_cached_blob(const fs::path& weights, const std::string& sha256) {
  const fs::path blob = fs::canonical(weights);
  const std::string name = blob.filename();
  if (blob.parent_path().filename() == "blobs" && is_hexadecimal(name, sha256.size()) && name != sha256) {
    throw Error("{}: the cached weights no longer match their checksum; delete this file and run the command again",
                blob.string());
  }
}

}  // namespace editgauge
