#include "registry/library.hpp"

#define BOOST_DLL_USE_STD_FS
#include <dlfcn.h>
#include <link.h>

#include <boost/dll/shared_library.hpp>
#include <cstring>
#include <editgauge/error.hpp>
#include <map>

#include "registry/python_host.hpp"
#include "support/files.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace dll = boost::dll;
using AbiFields = std::map<std::string, std::string>;

constexpr const char* entry_point = "editgauge_plugin";
constexpr const char* libtorch_version = "aoti_torch_abi_version";

AbiFields parse_abi(std::string_view abi) {
  AbiFields fields;
  for (const std::string& field : split(abi, ';')) {
    const std::vector<std::string> parts = split(field, '=');
    fields[parts.front()] = parts.back();
  }
  return fields;
}

AbiFields expected_abi(const dll::shared_library& library, const AbiFields& built_with) {
  AbiFields fields = parse_abi(EDITGAUGE_ABI);
  // Core does not link LibTorch. What counts is the one that the loader gave this plugin.
  if (built_with.contains("LibTorch") && library.has(libtorch_version)) {
    const std::uint64_t version = library.get<std::uint64_t()>(libtorch_version)();
    fields["LibTorch"] = fmt::format("{}.{}", version >> 56, (version >> 48) & 0xff);
  }
  return fields;
}

void check_abi(const dll::shared_library& library, const PluginEntry& entry) {
  AbiFields built_with = parse_abi(entry.abi);
  for (const auto& [field, expected] : expected_abi(library, built_with)) {
    if (built_with[field] == expected) continue;
    throw Error(
        "its ABI is another: it was built with {0} {1}, but this editgauge runs with {0} {2}; rebuild the "
        "plugin against this editgauge",
        field, built_with[field].empty() ? "unknown" : built_with[field], expected);
  }
}

/// The loader maps a library without looking at its size, so one that is half copied would end the process with SIGBUS.
void require_whole(const std::filesystem::path& path) {
  const InputFile file(path);
  ElfW(Ehdr) header{};
  if (file.size() < sizeof header) return;  // The loader does notice this, and any file that is not ELF.
  file.read(0, std::as_writable_bytes(std::span(&header, 1)));
  // The table of sections comes last.
  const bool is_elf = std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ehsize == sizeof header;
  if (is_elf && header.e_shoff + std::uint64_t{header.e_shnum} * header.e_shentsize > file.size()) {
    throw Error("the file is truncated; build or copy it again");
  }
}

/// By the text of its ABI, since once it is opened its initialisers have run.
bool links_libtorch(const std::filesystem::path& path) {
  return read_file(path).find(";LibTorch=") != std::string::npos;
}

dll::shared_library open(const std::filesystem::path& path) {
  // Never unloaded: exceptions, deleters and type information that came from it would dangle.
  const auto mode =
      static_cast<dll::load_mode::type>(RTLD_NODELETE) | dll::load_mode::rtld_now | dll::load_mode::rtld_local;
  try {
    return dll::shared_library(path, mode);
  } catch (const std::system_error& fault) {
    // Boost wraps the loader's message, the part that helps, in brackets between two of its own.
    std::string_view message = fault.what();
    constexpr std::string_view opening = "(dlerror system message: ";
    if (const std::size_t start = message.find(opening); start != std::string_view::npos) {
      message = message.substr(0, message.rfind(')')).substr(start + opening.size());
    }
    if (const std::string own_name = path.string() + ": "; message.starts_with(own_name))
      message.remove_prefix(own_name.size());
    throw Error("{}; rebuild it against this editgauge, and link every library that it uses", message);
  }
}

}  // namespace

void load_plugin(const std::filesystem::path& library, Plugin& plugin) {
  if (python_host() != nullptr && links_libtorch(library)) python_host()->prepare_libtorch();
  try {
    require_whole(library);
    const dll::shared_library opened = open(library);
    if (!opened.has(entry_point)) {
      throw Error("it has no entry point '{}'; add EDITGAUGE_PLUGIN to it, or move it out of the plugin folder",
                  entry_point);
    }
    const PluginEntry& entry = *opened.get<const PluginEntry*()>(entry_point)();
    check_abi(opened, entry);
    entry.declare(plugin);
  } catch (...) {
    throw Error("{}: cannot load the plugin: {}", library.string(), describe_current_exception());
  }
}

}  // namespace editgauge
