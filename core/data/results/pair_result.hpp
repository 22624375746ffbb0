#pragma once

#include <editgauge/evaluator.hpp>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dataset/pair.hpp"
#include "image/decoding.hpp"

namespace editgauge {

struct FileRecord {
  std::filesystem::path path;       ///< empty if the pair has no such file
  std::string sha256;               ///< empty if it could not be read
  std::optional<EncodedMask> runs;  ///< a suite's mask that has no file

  [[nodiscard]] bool is_given() const { return !path.empty() || runs; }
};

/// What decoding a pair shows, whatever the config. A size is empty if that image was not decoded.
struct PairFacts {
  cv::Size ref_size;
  cv::Size edited_size;
  std::vector<Box> boxes;
  std::vector<Box> edited_boxes;
  std::vector<std::string> flags;
  std::optional<cv::Point> shift;
  MaskRegion mask_region = MaskRegion::automatic;  ///< how its mask image was read, if it was
  Json prepared;                                   ///< what each preparer found, by its key
};

struct PairResult {
  const Pair* pair = nullptr;
  FileRecord ref;
  FileRecord edited;
  FileRecord mask;
  FileRecord target;
  PairFacts facts;
  std::vector<Score> scores;  ///< one for each column
  bool is_cached = false;

  /// The pair's and the pipes', sorted.
  [[nodiscard]] std::vector<std::string> flags() const;
};

// The forms in which the cache keeps them. A score's is also the greater part of its line in evidence.jsonl.
Json to_json(const Score& score);
Score score_from(const Json& record);
Json to_json(const Null& null);
Null null_from(const Json& record);
Json to_json(const PairFacts& facts);
PairFacts facts_from(const Json& record);

/// As COCO has it, which is without the area.
Json to_json(const EncodedMask& mask);
EncodedMask mask_from(const Json& record);

/// As a list of corners.
Json to_json(const Box& box);
Box box_from(const Json& corners);
std::vector<Box> boxes_from(const Json& list);

/// A pair's text in the three files of JSON Lines, with the line breaks.
struct PairLines {
  std::string result;
  std::string input;
  std::string evidence;
};

/// A line of results.jsonl.
Json result_record(const PairResult& result, std::span<const Column> columns);

/// A line of inputs.jsonl.
Json input_record(const PairResult& result);

/// Lines of evidence.jsonl: one for each column.
std::vector<Json> evidence_records(const PairResult& result, std::span<const Column> columns);

}  // namespace editgauge
