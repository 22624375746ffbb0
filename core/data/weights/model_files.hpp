#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace editgauge {

struct ModelFiles {
  std::filesystem::path weights;
  std::optional<std::filesystem::path> hub_config;
};

/// The files that a `model_path` stands for, downloaded if need be. An absolute path is a file or a folder; anything
/// else but a URL is a Hub id, the only kind that `revision` applies to.
ModelFiles locate_model(const std::string& model_path, const std::string& revision, Reporter& reporter);

/// Those of these files that lie beside the weights, after a download if `model_path` is a Hub id.
std::map<std::string, std::filesystem::path> files_beside(const std::filesystem::path& weights,
                                                          const std::string& model_path,
                                                          const std::vector<std::string>& names, Reporter& reporter);

/// A file in the Hub's cache is named after its SHA-256. Throws if `sha256` says that it has changed since.
void verify_cached_blob(const std::filesystem::path& weights, const std::string& sha256);

}  // namespace editgauge
