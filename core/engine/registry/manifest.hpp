#pragma once

#include <editgauge/backend.hpp>
#include <editgauge/reader.hpp>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace editgauge {

struct RegisteredBackend {
  std::string interface;
  std::string key;
  std::vector<std::string> known_tensors;  ///< a checkpoint that has any of them is this back end's
  std::vector<std::string> suffixes;       ///< so is a file that ends in one of these, which is no checkpoint
  std::vector<std::string> files;          ///< what it reads beside the weights, whose own name a first * stands for
  std::filesystem::path library;
  std::shared_ptr<const Backend> backend;  ///< null until the library is opened
};

/// NAME.backends.yaml, for NAME.so.
std::filesystem::path manifest_of(const std::filesystem::path& library);

/// What a library says that it holds.
struct Manifest {
  std::vector<RegisteredBackend> backends;
  std::vector<ReaderDeclaration> readers;
  std::string if_missing;  ///< how to get an optional library. With it, the manifest may stand alone
};

Manifest read_manifest(const std::filesystem::path& library);

}  // namespace editgauge
