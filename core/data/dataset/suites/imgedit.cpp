#include <algorithm>

#include "dataset/suites/suite_file.hpp"

namespace editgauge {
namespace {

bool is_imgedit(const Json& content) {
  return std::ranges::any_of(content, [](const Json& item) {
    return item.contains("id") && item.contains("prompt") && item.contains("edit_type");
  });
}

void read_imgedit(SuiteFile& file) {
  std::vector<std::string> sources;
  file.for_each_member([&](const std::string& key, const Json& item) {
    sources.push_back(text_in(item, "id"));
    file.add({{"key", key},
              {"ref", sources.back()},
              {"instruction", item.value("prompt", Json())},
              {"task", item.value("edit_type", Json())}},
             {});
  });
  // The file comes with the code, and the images in an archive of their own.
  file.find_root({".", "singleturn", "../singleturn", "Benchmark/singleturn"}, sources);
}

}  // namespace

const Suite imgedit{PairsFormat::imgedit, "basic_edit.json", false, is_imgedit, read_imgedit};

}  // namespace editgauge
