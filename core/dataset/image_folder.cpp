#include "dataset/image_folder.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <editgauge/error.hpp>

#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

bool has_image_suffix(const fs::path& file) {
  constexpr auto suffixes = std::to_array<std::string_view>(
      {".png", ".jpg", ".jpeg", ".jfif", ".mpo", ".webp", ".tif", ".tiff", ".bmp", ".gif"});
  return std::ranges::find(suffixes, lower_case(file.extension().string())) != suffixes.end();
}

}  // namespace

ImageFolder::ImageFolder(const fs::path& folder) : name_(folder.filename().string()) {
  try {
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
         entry != end; ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (has_image_suffix(entry->path())) {
        const fs::path relative = entry->path().lexically_relative(folder);
        by_stem_[fs::path(relative).replace_extension()].push_back(relative);
      }
    }
  } catch (const fs::filesystem_error& fault) {
    throw Error("{}: cannot read this folder of images: {}", folder.string(), fault.code().message());
  }
  for (auto& [stem, files] : by_stem_) std::ranges::sort(files);
}

std::string ImageFolder::find(const std::string& stem, std::string& fault) const {
  const auto found = by_stem_.find(stem);
  if (found == by_stem_.end()) return "";
  if (found->second.size() > 1 && fault.empty()) {
    fault = fmt::format("{} holds both {}; remove one", name_, fmt::join(found->second, " and "));
  }
  return found->second.front();
}

}  // namespace editgauge
