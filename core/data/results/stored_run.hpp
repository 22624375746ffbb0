#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "results/pair_result.hpp"

namespace editgauge {

/// A pair's lines of results.jsonl and inputs.jsonl. Text that the pair does not have is empty.
struct StoredPair {
  [[nodiscard]] const double* value(std::size_t column) const { return std::get_if<double>(&scores[column]); }
  [[nodiscard]] const Null* null(std::size_t column) const { return std::get_if<Null>(&scores[column]); }
  [[nodiscard]] bool has_flag(std::string_view flag) const;

  std::string key;
  std::string editor;
  PairText text;                                   ///< its `meta` has only the fields that the run read
  std::vector<std::variant<double, Null>> scores;  ///< one for each column
  std::vector<std::string> flags;
  FileRecord ref;
  FileRecord edited;
  FileRecord mask;
  FileRecord target;
  cv::Size size;  ///< the reference's; empty if it was not decoded
  cv::Size edited_size;
  Framing framing = Framing::reference;
  bool was_decoded = false;  ///< both images were, so the flags are known
  std::vector<Box> boxes;
  std::vector<Box> edited_boxes;
  std::vector<Role> roles;
  std::vector<std::string> labels;
  MaskRegion mask_region = MaskRegion::automatic;  ///< how its mask image was read, if the run says
  Json prepared;
  std::size_t index = 0;  ///< in the input
};

/// A finished run folder, read back.
struct StoredRun {
  [[nodiscard]] std::optional<std::size_t> column(std::string_view entry) const;
  [[nodiscard]] std::set<std::string_view> editors() const;
  /// Nothing for a run of editgauge 0.1.0, which decoded as Rendering::upright does.
  [[nodiscard]] std::optional<Decoding> decoding() const;

  /// The fields of the pairs' text that any entry or preparer read, and those that describe every pair.
  [[nodiscard]] std::vector<std::string> text_fields() const;

  /// For each of these pairs, its score for each column, with the evidence.
  [[nodiscard]] std::map<std::size_t, std::vector<Score>> evidence(const std::set<std::size_t>& indices) const;

  /// Gives each pair's index in the input and its lines, once they are checked. It needs no `pairs`, and keeps none.
  void stream(const std::function<void(std::size_t, const PairLines&)>& consume) const;

  std::filesystem::path folder;
  std::string stamp;  ///< of its summary, when that was read
  Json summary;
  std::vector<Column> columns;
  std::vector<StoredPair> pairs;
};

/// Throws unless the folder holds a whole run in a format that this release knows.
StoredRun read_run(const std::filesystem::path& folder);

/// The same without its pairs.
StoredRun read_summary(const std::filesystem::path& folder);

/// Those that are named as shards, finished or not.
std::vector<std::filesystem::path> shard_folders_in(const std::filesystem::path& folder);

/// In their order, several at a time.
std::vector<StoredRun> read_runs(const std::vector<std::filesystem::path>& folders);

}  // namespace editgauge
