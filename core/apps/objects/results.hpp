#pragma once

#include <string>
#include <vector>

#include "objects/record.hpp"

namespace editgauge::objects {

/// What a record comes to.
struct Results {
  /// What a raw candidate is known by in Record::ids, wherever its query stands.
  [[nodiscard]] std::string name_of(const Place& place) const;

  cv::Size image;
  std::vector<Query> queries;
  std::vector<std::string> raw_files;  ///< for each query
  Selection selection;                 ///< its proposals are in the order of their ids
  std::vector<Standing> standings;     ///< for each decision
  std::size_t asked = 0;               ///< requests that went to the model
  std::size_t reused = 0;              ///< those that were stored
};

Json as_coco(const Results& results, const Record& record, const std::string& image_name);

/// A line of JSON for each raw candidate, which says where it ended.
std::string as_ledger(const Results& results);

Json summary_of(const Results& results, const Record& record);

/// A summary's counts, for people.
std::string counts_table(const Json& summary);
std::string decisions_table(const Json& summary);

}  // namespace editgauge::objects
