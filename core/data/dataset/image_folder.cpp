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

std::string stem_in_folder(fs::path name) { return composed(name.replace_extension()); }

}  // namespace

ImageFolder::ImageFolder(const fs::path& folder) : folder_(folder) {
  try {
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
         entry != end; ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (has_image_suffix(entry->path())) {
        const fs::path relative = entry->path().lexically_relative(folder);
        files_.push_back({std::hash<std::string>()(stem_in_folder(relative)), names_.size()});
        names_.append(relative.native()).push_back('\0');
      }
    }
  } catch (const fs::filesystem_error& fault) {
    throw Error("{}: cannot read this folder of images: {}", folder.string(), fault.code().message());
  }
  std::ranges::sort(
      files_, {}, [&](const Listed& file) { return std::pair(file.stem_hash, std::string_view(&names_[file.name])); });
  is_taken_.resize(files_.size());
}

std::vector<std::size_t> ImageFolder::places_of(const std::string& stem) const {
  const std::string wanted = composed(stem);
  std::vector<std::size_t> places;
  for (const Listed& file :
       std::ranges::equal_range(files_, std::hash<std::string>()(wanted), {}, &Listed::stem_hash)) {
    if (stem_in_folder(name_of(file)) == wanted) places.push_back(static_cast<std::size_t>(&file - files_.data()));
  }
  return places;
}

std::vector<std::string> ImageFolder::stems() const {
  std::vector<std::string> stems;
  for (const Listed& file : files_) stems.push_back(stem_in_folder(name_of(file)));
  std::ranges::sort(stems);
  stems.erase(std::ranges::unique(stems).begin(), stems.end());
  return stems;
}

bool ImageFolder::has(const std::string& stem) const { return !places_of(stem).empty(); }

std::string ImageFolder::take(const std::string& stem, std::string& fault) {
  std::vector<std::string> names;
  for (const std::size_t place : places_of(stem)) {
    names.push_back(name_of(files_[place]));
    is_taken_[place] = true;
  }
  if (names.size() > 1 && fault.empty())
    fault = fmt::format("{} holds both {}; remove one", folder_.filename().string(), fmt::join(names, " and "));
  return names.empty() ? "" : names.front();
}

void ImageFolder::report_leftovers(Reporter& reporter) const {
  std::vector<std::string_view> left;
  for (std::size_t place = 0; place < files_.size(); ++place) {
    if (!is_taken_[place]) left.emplace_back(&names_[files_[place].name]);
  }
  if (left.empty()) return;
  reporter.warn(fmt::format("{}: no pair uses {} in it, such as {}", folder_.string(), counted(left.size(), "image"),
                            std::ranges::min(left)));
}

}  // namespace editgauge
