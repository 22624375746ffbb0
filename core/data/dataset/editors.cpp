#include "dataset/editors.hpp"

#include <algorithm>
#include <editgauge/error.hpp>

#include "dataset/image_folder.hpp"
#include "dataset/row.hpp"
#include "support/files.hpp"
#include "support/first_places.hpp"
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

/// The names that a pair's edit may have in a folder, the likeliest first.
std::vector<std::string> stems_of(const Pair& pair) {
  std::vector<std::string> stems = pair.suite ? pair.suite->results : std::vector<std::string>();
  stems.push_back(pair.key);
  if (!pair.edited.empty()) stems.push_back(stem_of(pair.edited));
  return stems;
}

/// One editor's files.
class Results {
 public:
  Results(const Editor& editor, const PairList& pairs) : editor_(editor), pairs_(pairs) {
    for (const Pair& pair : pairs) is_in_the_file_ |= pair.editor == editor.name;
    if (is_template(editor.where)) return;
    const ImageFolder& folder = folder_.emplace(resolve_path(editor.relative_to, editor.where));
    // One rule for the whole folder. Pair by pair, one whose file is missing could take another's.
    std::vector<std::size_t> found(1);
    for (const Pair& pair : pairs) {
      const std::vector<std::string> stems = stems_of(pair);
      found.resize(std::max(found.size(), stems.size()));
      for (std::size_t rule = 0; rule < stems.size(); ++rule) found[rule] += folder.has(stems[rule]) ? 1U : 0U;
      has_other_results_ |= pair.suite && pair.suite->shares_folder;
    }
    rule_ = static_cast<std::size_t>(std::ranges::max_element(found) - found.begin());
  }

  bool wants(const Pair& pair, std::size_t place) {
    if (editor_.name.empty() || !pair.editor || pair.editor == editor_.name) return true;
    // An editor that the file does not know has each key once.
    return !is_in_the_file_ && pairs_[first_by_key_.add(pair.key, place)].editor == pair.editor;
  }

  Pair assign(const Pair& written, std::size_t place) {
    Pair pair = written;
    if (!editor_.name.empty()) pair.editor = editor_.name;
    pair.edited = folder_ ? (fs::path(editor_.where) / find_in_folder(*folder_, pair)).string()
                          : fill_template(editor_.where, pair);
    pair.edited_folder = editor_.relative_to;
    if (pair.malformed.empty() && pair.edited != pair.ref) claim(pair.edited, written, place);
    return pair;
  }

  void report_leftovers(Reporter& reporter) const {
    if (folder_ && !has_other_results_) folder_->report_leftovers(reporter);
  }

 private:
  /// A file that is not there gets the name that it should have had, and fails as missing.
  std::string find_in_folder(ImageFolder& folder, Pair& pair) const {
    const std::vector<std::string> stems = stems_of(pair);
    const std::string& stem = stems.at(rule_ < stems.size() ? rule_ : 0);
    const std::string file = folder.take(stem, pair.malformed);
    return file.empty() ? stem + ".png" : file;
  }

  /// Pairs may share a file only if they are about one edit, as two sets of boxes on it are.
  void claim(const std::string& file, const Pair& pair, std::size_t place) {
    const std::size_t owner = first_by_file_.add(file, place);
    if (owner == place) return;
    const Pair first = pairs_[owner];
    if (first.edited == pair.edited && (!pair.edited.empty() || (first.ref == pair.ref && first.editor == pair.editor)))
      return;
    throw Error(
        "{}: the pairs on lines {} and {} would both take {}; use a template that tells them apart, such as "
        "out/{{editor}}/{{key}}.png",
        editor_.where, first.line, pair.line, file);
  }

  Editor editor_;
  const PairList& pairs_;
  bool is_in_the_file_ = false;
  std::optional<ImageFolder> folder_;
  std::size_t rule_ = 0;  ///< which of stems_of()
  bool has_other_results_ = false;
  FirstPlaces first_by_key_;
  FirstPlaces first_by_file_;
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

PairList assign_editors(const PairList& pairs, std::span<const Editor> editors, Reporter& reporter) {
  std::vector<Results> all;
  for (const Editor& editor : editors) all.emplace_back(editor, pairs);
  PairList assigned;
  PairList left_out;
  for (std::size_t place = 0; place < pairs.size(); ++place) {
    const Pair pair = pairs[place];
    const std::size_t before = assigned.size();
    for (Results& results : all) {
      if (results.wants(pair, place)) assigned.push_back(results.assign(pair, place));
    }
    if (assigned.size() == before) left_out.push_back(pair);
  }
  for (const Results& results : all) results.report_leftovers(reporter);
  if (!left_out.empty()) {
    reporter.warn(
        fmt::format("only the editors that are given are scored, which leaves out {}, such as line {} of '{}'",
                    counted(left_out.size(), "pair"), left_out[0].line, left_out[0].editor.value()));
  }
  return assigned;
}

}  // namespace editgauge
