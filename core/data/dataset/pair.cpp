#include "dataset/pair.hpp"

#include <algorithm>

#include "support/files.hpp"
#include "support/unicode.hpp"

namespace editgauge {
namespace {

std::filesystem::path locate_in(const std::filesystem::path& folder, const std::string& written) {
  if (written.empty()) return {};
  std::string slashed = written;
  std::ranges::replace(slashed, '\\', '/');
  if (slashed != written || !is_ascii(written)) {
    for (const std::string& spelling : {written, slashed, composed(slashed), decomposed(slashed)}) {
      if (auto path = resolve_path(folder, spelling); is_present(path)) return path;
    }
  }
  return resolve_path(folder, slashed);
}

}  // namespace

std::filesystem::path Dataset::locate(const std::string& written) const { return locate_in(folder, written); }

std::filesystem::path Dataset::locate_edited(const Pair& pair) const {
  return locate_in(pair.edited_folder ? *pair.edited_folder : folder, pair.edited);
}

}  // namespace editgauge
