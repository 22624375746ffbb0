#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
#include <string>

namespace editgauge {

inline bool is_hub_dataset(const std::string& path) { return path.starts_with("hf://"); }

/// Downloads hf://datasets/OWNER/NAME[@REVISION][/PATH] into the cache that huggingface_hub uses, and gives its place
/// there. Of Parquet and Arrow files it takes only the split's. As with models, what is cached is used without asking.
std::filesystem::path fetch_hub_dataset(const std::string& address, const std::string& split, Reporter& reporter);

}  // namespace editgauge
