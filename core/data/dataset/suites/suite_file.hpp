#pragma once

#include <functional>
#include <string>
#include <vector>

#include "dataset/dataset.hpp"
#include "dataset/row.hpp"

namespace editgauge {

/// What a suite's reader works with. The content is a file's one JSON object, or a table's rows.
class SuiteFile {
 public:
  SuiteFile(const Json& parsed, std::string_view text, const DatasetSettings& declared, Dataset& filled,
            Reporter& listener);

  /// Calls `read(key, value)` for each member. If that throws, the member becomes one malformed pair.
  void for_each_member(const std::function<void(const std::string&, const Json&)>& read);

  /// `fields` are those of a row of a pairs file. Any of `extras` that is plain text or a number is added for `meta`.
  Pair& add(Json fields, SuiteFacts facts, const Json& extras = Json::object());

  /// Unless dataset.root is set, takes the first of these folders in which a probe is found. They are relative to the
  /// file's own.
  void find_root(const std::vector<std::string>& folders, const std::vector<std::string>& probes);

  const Json& content;
  const DatasetSettings& settings;
  Dataset& dataset;
  Reporter& reporter;
  std::vector<Pair> pairs;

 private:
  std::string_view rest_;
  std::size_t line_ = 1;
  RowReader reader_;
};

struct Suite {
  PairsFormat format;
  const char* usual_name;  ///< of its file; null if there is none
  bool names_results;      ///< or else the user must
  bool (*recognises)(const Json& content);
  void (*read)(SuiteFile& file);
};

extern const Suite pie_bench;
extern const Suite magicbrush;
extern const Suite imgedit;
extern const Suite geditbench;

/// Throws unless the field is there, and is text.
const std::string& text_in(const Json& record, const char* field);

}  // namespace editgauge
