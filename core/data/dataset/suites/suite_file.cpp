#include "dataset/suites/suite_file.hpp"

#include <algorithm>
#include <editgauge/error.hpp>

#include "dataset/fields.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {

const std::string& text_in(const Json& record, const char* field) {
  if (!record.contains(field) || !record.at(field).is_string()) throw Error("it has no text '{}'", field);
  return record.at(field).get_ref<const std::string&>();
}

SuiteFile::SuiteFile(const Json& parsed, std::string_view text, const DatasetSettings& declared, Dataset& filled,
                     Reporter& listener)
    : content(parsed),
      settings(declared),
      dataset(filled),
      reporter(listener),
      rest_(text),
      reader_(filled.file.filename().string(), {.needs_edited = false}, listener) {}

void SuiteFile::for_each_member(const std::function<void(const std::string&, const Json&)>& read) {
  for (const auto& [key, value] : content.items()) {
    if (content.is_array()) {
      line_ = std::stoul(key) + 1;
    } else if (const std::size_t place = rest_.find(to_text(key)); place != std::string_view::npos) {
      line_ += static_cast<std::size_t>(std::ranges::count(rest_.substr(0, place), '\n'));
      rest_.remove_prefix(place);
    }
    const std::size_t before = pairs.size();
    try {
      read(key, value);
    } catch (const Error& fault) {
      pairs.resize(before);
      pairs.push_back(
          reader_.read({line_, {{"key", content.is_array() ? fmt::format("row {}", line_) : key}}, fault.what()}));
    }
  }
}

Pair& SuiteFile::add(Json fields, SuiteFacts facts, const Json& extras) {
  for (const auto& [name, value] : extras.items()) {
    if ((value.is_string() || value.is_number()) && !own_field(name) && !nearly_own_field(name))
      fields.emplace(name, Json(value));
  }
  Pair& pair = pairs.emplace_back(reader_.read({line_, std::move(fields)}));
  pair.suite = std::move(facts);
  return pair;
}

void SuiteFile::find_root(const std::vector<std::string>& folders, const std::vector<std::string>& probes) {
  if (!settings.root.empty()) return;
  for (const std::string& folder : folders) {
    const std::filesystem::path root = (dataset.folder / folder / "").lexically_normal().parent_path();
    if (std::ranges::none_of(probes, [&](const std::string& probe) { return is_present(root / probe); })) continue;
    dataset.folder = root;
    return;
  }
}

}  // namespace editgauge
