#include "dataset/image_folder.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <editgauge/error.hpp>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

bool has_image_suffix(const fs::path& file) {
  constexpr auto suffixes = std::to_array<std::string_view>(
      {".png", ".jpg", ".jpeg", ".jfif", ".mpo", ".webp", ".avif", ".heic", ".heif", ".tif", ".tiff", ".bmp", ".gif"});
  return std::ranges::find(suffixes, lower_case(file.extension().string())) != suffixes.end();
}

}  // namespace

ImageFolder::ImageFolder(const fs::path& folder) : folder_(folder) {
  try {
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
         entry != end; ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (has_image_suffix(entry->path())) {
        const fs::path relative = entry->path().lexically_relative(folder);
        by_stem_[composed(fs::path(relative).replace_extension())].names.push_back(relative);
      }
    }
  } catch (const fs::filesystem_error& fault) {
    throw Error("{}: cannot read this folder of images: {}", folder.string(), fault.code().message());
  }
  for (auto& [stem, files] : by_stem_) std::ranges::sort(files.names);
}

std::vector<std::string> ImageFolder::stems() const {
  std::vector<std::string> stems;
  for (const auto& [stem, files] : by_stem_) stems.push_back(stem);
  return stems;
}

bool ImageFolder::has(const std::string& stem) const { return by_stem_.contains(composed(stem)); }

std::string ImageFolder::take(const std::string& stem, std::string& fault) {
  const auto found = by_stem_.find(composed(stem));
  if (found == by_stem_.end()) return "";
  auto& [names, is_taken] = found->second;
  if (names.size() > 1 && fault.empty())
    fault = fmt::format("{} holds both {}; remove one", folder_.filename().string(), fmt::join(names, " and "));
  is_taken = true;
  return names.front();
}

void ImageFolder::report_leftovers(Reporter& reporter) const {
  std::vector<std::string_view> left;
  for (const auto& [stem, files] : by_stem_) {
    if (!files.is_taken) left.push_back(files.names.front());
  }
  if (left.empty()) return;
  reporter.warn(fmt::format("{}: no pair uses {} in it, such as {}", folder_.string(), counted(left.size(), "image"),
                            left.front()));
}

}  // namespace editgauge
