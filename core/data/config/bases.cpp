#include "config/bases.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <map>

#include "config/substitution.hpp"
#include "config/yaml.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

class BaseLoader {
 public:
  explicit BaseLoader(NodePointer config) : config_(std::move(config)) {}

  void load_bases_of(const NodePointer& root, const fs::path& file) {
    const Member* list = root->find("_base_");
    if (list == nullptr || list->value->kind == Node::Kind::empty) return;
    if (list->value->kind != Node::Kind::mapping) {
      throw Error("{}: _base_ is {}; write it as a mapping, such as _base_: {{name: path.yaml}}", list->origin.place,
                  list->value->describe());
    }
    trail_.push_back(file);
    for (const Member& base : list->value->members) load(base, path_of(base, root));
    trail_.pop_back();
  }

  std::vector<Member> bases;

 private:
  static fs::path path_of(const Member& base, const NodePointer& root) {
    const NodePointer value = Substitution(root).follow(base.value);
    if (value->kind != Node::Kind::scalar) {
      throw Error("{}: the base '{}' is {}; give the path of a YAML file", base.origin.place, base.key,
                  value->describe());
    }
    const fs::path path = resolve_path(value->origin.folder, value->text);
    if (!is_present(path)) {
      throw Error("{}: the base file {} does not exist; the path is relative to the file that holds it",
                  base.origin.place, path.string());
    }
    return fs::canonical(path);
  }

  void load(const Member& base, const fs::path& file) {
    if (const auto start = std::ranges::find(trail_, file); start != trail_.end()) {
      std::string cycle;
      for (auto step = start; step != trail_.end(); ++step) cycle += step->string() + " -> ";
      throw Error("{}: _base_ forms a cycle: {}{}; remove one link", base.origin.place, cycle, file.string());
    }
    if (const Member* own = config_->find(base.key)) {
      throw Error("{}: the base name '{}' is also a key at {}; they share one namespace, so rename one",
                  base.origin.place, base.key, own->origin.place);
    }
    const auto [named, is_new] = files_.emplace(base.key, file);
    if (!is_new) {
      if (named->second == file) return;
      throw Error("{}: the name '{}' stands for {} here, but for {} at {}; rename one", base.origin.place, base.key,
                  file.string(), named->second.string(),
                  std::ranges::find(bases, base.key, &Member::key)->origin.place);
    }
    limits::base_depth.enforce(trail_.size(), base.origin.place);
    const NodePointer root = read_yaml(file);
    bases.push_back({base.key, base.origin, root});
    load_bases_of(root, file);
  }

  NodePointer config_;
  std::map<std::string, fs::path> files_;
  std::vector<fs::path> trail_;
};

}  // namespace

std::vector<Member> load_bases(const NodePointer& root, const fs::path& file) {
  std::error_code not_a_file;
  BaseLoader loader(root);
  loader.load_bases_of(root, fs::canonical(file, not_a_file));
  return std::move(loader.bases);
}

}  // namespace editgauge
