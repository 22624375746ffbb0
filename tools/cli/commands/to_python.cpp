#include "to_python.hpp"

#include <unistd.h>

#include "config/config.hpp"
#include "config/shipped.hpp"
#include "process/installation.hpp"
#include "registry/python_host.hpp"

namespace editgauge::cli {

void require_python_for_key(const std::string& key) {
  if (python_host() == nullptr && is_python_name(key)) throw NeedsPython();
}

void require_python_for_config(const std::filesystem::path& config, std::span<const std::string> overrides) {
  if (python_host() != nullptr) return;
  try {
    if (!std::filesystem::is_regular_file(locate_config(config))) return;
    const Config read = load_config(config, overrides);
    for (const EntryConfig& entry : read.entries) require_python_for_key(entry.pipe_name.text());
    for (const PreparerConfig& preparer : read.preparers) require_python_for_key(preparer.key);
  } catch (const std::exception&) {
    return;  // The command reports it in its own way.
  }
}

void hand_over_to_python(const std::vector<std::string>& words) {
  const char* python = EDITGAUGE_PYTHON;
  if (*python == 0) throw Error("this editgauge was built without Python; use the one that pip installs");
  std::vector<std::string> command{
      python, "-P", "-c", "import sys; sys.path.insert(0, sys.argv.pop(1)); import editgauge.__main__ as m; m.main()",
      installation_folder() / EDITGAUGE_PYTHON_PACKAGES};
  command.insert(command.end(), words.begin(), words.end());
  std::vector<char*> pointers;
  for (std::string& word : command) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  ::execv(python, pointers.data());
  throw Error("{}: cannot start the Python that editgauge was built with: {}; install editgauge again", python,
              std::generic_category().message(errno));
}

}  // namespace editgauge::cli
