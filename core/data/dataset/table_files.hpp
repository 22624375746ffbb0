#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

// A data set that is several files, as the Hub and the `datasets` library lay it out.
namespace editgauge {

/// Those of the relative paths that belong to the split. Without one, they must all be of the same.
std::vector<std::string> of_split(std::vector<std::string> files, const std::string& split, const std::string& called);

/// The files below a folder that end in one of these, as relative paths and in order. Hidden ones are left out, and so
/// is what `save_to_disk` does not list.
std::vector<std::string> files_ending_in(const std::filesystem::path& folder, std::span<const std::string> suffixes);

}  // namespace editgauge
