#include "dataset/pair.hpp"

#include <algorithm>

#include "support/files.hpp"

namespace editgauge {
namespace {

std::filesystem::path locate_in(const std::filesystem::path& folder, std::string written) {
  if (written.empty()) return {};
  if (written.find('\\') != std::string::npos && !is_present(resolve_path(folder, written)))
    std::ranges::replace(written, '\\', '/');
  return resolve_path(folder, written);
}

}  // namespace

std::filesystem::path Dataset::locate(const std::string& written) const { return locate_in(folder, written); }

std::filesystem::path Dataset::locate_edited(const Pair& pair) const {
  return locate_in(pair.edited_folder ? *pair.edited_folder : folder, pair.edited);
}

}  // namespace editgauge
