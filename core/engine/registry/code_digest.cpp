#include "registry/code_digest.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <editgauge/error.hpp>
#include <map>
#include <mutex>
#include <vector>

#include "image/libraries.hpp"
#include "scoring_sources.hpp"
#include "support/hash.hpp"

namespace editgauge {
namespace {

constexpr std::uint64_t largest_hashed = 32'000'000;

const link_map& loaded(const char* name) {
  void* handle = ::dlopen(name, RTLD_NOW | RTLD_NOLOAD);
  link_map* map = nullptr;
  if (handle == nullptr || ::dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0)
    throw Error("{}: this library is not loaded", name);
  ::dlclose(handle);
  return *map;
}

bool is_runtime(std::string_view name) {
  constexpr auto runtimes = std::to_array<std::string_view>(
      {"libc.", "libm.", "libdl.", "libpthread.", "librt.", "ld-linux", "libgcc_s.", "libstdc++."});
  return std::ranges::any_of(runtimes, [&](std::string_view start) { return name.starts_with(start); });
}

std::vector<std::string> needed_by(const link_map& library) {
  const char* names = nullptr;
  std::vector<std::size_t> offsets;
  for (const ElfW(Dyn)* entry = library.l_ld; entry->d_tag != DT_NULL; ++entry) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader has made this an address
    if (entry->d_tag == DT_STRTAB) names = reinterpret_cast<const char*>(entry->d_un.d_ptr);
    if (entry->d_tag == DT_NEEDED) offsets.push_back(entry->d_un.d_val);
  }
  std::vector<std::string> needed;
  for (const std::size_t offset : offsets) {
    if (!is_runtime(names + offset)) needed.emplace_back(names + offset);
  }
  return needed;
}

/// Remembered, since a library stays as it was loaded whatever happens to its file.
std::string file_digest(const link_map& library, std::uint64_t largest) {
  static std::mutex mutex;
  static std::map<const link_map*, std::string> digests;
  const std::scoped_lock lock(mutex);
  std::string& digest = digests[&library];
  if (digest.empty()) {
    const InputFile file(library.l_name);
    digest = file.size() > largest ? std::to_string(file.size()) : sha256(file);
  }
  return digest;
}

}  // namespace

std::string code_digest(const std::filesystem::path& library) {
  const link_map& map = loaded(library.c_str());
  std::string digests = file_digest(map, UINT64_MAX);
  for (const std::string& name : needed_by(map)) digests += " " + file_digest(loaded(name.c_str()), largest_hashed);
  return sha256(digests);
}

const std::string& core_digest() {
  static const std::string digest = [] {
    std::string digests = EDITGAUGE_SCORING_SOURCES_SHA256;
    for (const void* function : image_libraries()) {
      Dl_info library{};
      ::dladdr(function, &library);
      digests += " " + file_digest(loaded(library.dli_fname), largest_hashed);
    }
    return sha256(digests);
  }();
  return digest;
}

}  // namespace editgauge
