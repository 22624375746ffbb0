#include "dataset/editors.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <set>

#include "dataset/image_folder.hpp"
#include "dataset/row.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

bool is_template(const std::string& where) { return where.find('{') != std::string::npos; }

Json fields_of(const Pair& pair) {
  Json fields = Json::parse(pair.meta);
  fields.update({{"key", pair.key}, {"ref", pair.ref}, {"ref_stem", stem_of(pair.ref)}});
  if (pair.editor) fields["editor"] = *pair.editor;
  if (!pair.edited.empty()) fields["edited"] = pair.edited;
  return fields;
}

/// Sets the pair's `malformed` if it lacks a field.
std::string fill_template(const std::string& where, Pair& pair) {
  const Json fields = fields_of(pair);
  std::string path;
  std::size_t done = 0;
  for (std::size_t open = where.find('{'); open != std::string::npos; open = where.find('{', done)) {
    const std::size_t close = where.find('}', open);
    if (close == std::string::npos) throw Error("{}: a '{{' in this template is never closed", where);
    const std::string name = where.substr(open + 1, close - open - 1);
    const Json value = fields.value(name, Json());
    if (value.is_null() && pair.malformed.empty()) {
      std::vector<std::string> names;
      for (const auto& field : fields.items()) names.push_back(field.key());
      pair.malformed =
          fmt::format("{} needs the field '{}', which this pair lacks. {}", where, name, suggest(name, names));
    }
    path += where.substr(done, open - done) + plain_text(value);
    done = close + 1;
  }
  return path + where.substr(done);
}

/// One editor's files.
class Results {
 public:
  explicit Results(const Editor& editor)
      : editor_(editor), relative_to_(std::make_shared<fs::path>(editor.relative_to)) {
    if (!is_template(editor.where)) folder_.emplace(resolve_path(editor.relative_to, editor.where));
  }

  [[nodiscard]] const std::string& name() const { return editor_.name; }

  Pair assign(Pair pair) {
    if (!editor_.name.empty()) pair.editor = editor_.name;
    pair.edited = folder_ ? (fs::path(editor_.where) / find_in_folder(*folder_, pair)).string()
                          : fill_template(editor_.where, pair);
    pair.edited_folder = relative_to_;
    return pair;
  }

  void report_leftovers(Reporter& reporter) const {
    if (!folder_ || used_.size() == folder_->by_stem().size()) return;
    const auto unused =
        std::ranges::find_if(folder_->by_stem(), [&](const auto& file) { return !used_.contains(file.first); });
    reporter.warn(fmt::format("{}: no pair is named like {} in it, such as {}", editor_.where,
                              counted(folder_->by_stem().size() - used_.size(), "image"), unused->second.front()));
  }

 private:
  /// By name and never by position. A file that is not there gets the name that it should have had, and fails as
  /// missing.
  std::string find_in_folder(const ImageFolder& folder, Pair& pair) {
    for (const std::string& stem : {pair.key, stem_of(pair.edited)}) {
      if (std::string file = folder.find(stem, pair.malformed); !file.empty()) {
        used_.insert(stem);
        return file;
      }
    }
    return pair.key + ".png";
  }

  Editor editor_;
  std::shared_ptr<const fs::path> relative_to_;
  std::optional<ImageFolder> folder_;
  std::set<std::string> used_;
};

}  // namespace

std::vector<Editor> parse_editors(std::span<const std::string> arguments) {
  std::vector<Editor> editors;
  for (const std::string& argument : arguments) {
    // Folders such as step=900 are common.
    const std::size_t equals = argument.find('=');
    const bool is_named = equals < argument.find_first_of("/{") && !is_present(argument);
    Editor editor{is_named ? argument.substr(0, equals) : "", is_named ? argument.substr(equals + 1) : argument,
                  fs::current_path()};
    if (editor.where.empty())
      throw Error("--edited '{}': the folder or template is missing; write [NAME=]WHERE", argument);
    if (editor.name.empty() && arguments.size() > 1) {
      if (is_template(editor.where)) throw Error("--edited {0}: one of several needs a name; write NAME={0}", argument);
      editor.name = resolve_path({}, editor.where).filename();
    }
    if (std::ranges::count(editors, editor.name, &Editor::name) > 0) {
      throw Error("--edited {}: two editors are called '{}'; name them, as NAME=WHERE", argument, editor.name);
    }
    editors.push_back(std::move(editor));
  }
  return editors;
}

std::vector<Pair> assign_editors(const std::vector<Pair>& pairs, std::span<const Editor> editors, Reporter& reporter) {
  std::vector<Results> all(editors.begin(), editors.end());
  std::vector<Pair> assigned;
  assigned.reserve(pairs.size() * editors.size());
  for (const Pair& pair : pairs) {
    const bool has_own = pair.editor && std::ranges::count(all, *pair.editor, &Results::name) > 0;
    for (Results& results : all) {
      if (!has_own || results.name() == pair.editor) assigned.push_back(results.assign(pair));
    }
  }
  for (const Results& results : all) results.report_leftovers(reporter);
  return assigned;
}

}  // namespace editgauge
