#include "process/installation.hpp"

#include <dlfcn.h>

namespace editgauge {

std::filesystem::path installation_folder() {
  static const std::filesystem::path folder = [] {
    Dl_info library{};
    ::dladdr(&folder, &library);
    return std::filesystem::weakly_canonical(library.dli_fname).parent_path().parent_path();
  }();
  return folder;
}

}  // namespace editgauge
