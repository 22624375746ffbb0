#pragma once

#include <editgauge/pipe.hpp>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "dataset/pair.hpp"
#include "image/decode.hpp"

namespace editgauge {

/// What the results need to know of an entry.
struct Column {
  std::string name;
  Direction direction = Direction::none;
  Range range;
};

struct ImageRecord {
  std::filesystem::path path;
  std::string sha256;  ///< empty if the image was not decoded
  cv::Size size;

  void note(const ImageFile& file) {
    sha256 = file.sha256;
    size = file.image.size();
  }
};

struct PairResult {
  std::size_t index = 0;
  const Pair* pair = nullptr;
  ImageRecord ref;
  ImageRecord edited;
  std::vector<Score> scores;       ///< one for each column
  std::vector<std::string> flags;  ///< the pair's own; each score has more
};

/// A line of results.jsonl.
Json result_record(const PairResult& result, std::span<const Column> columns);

/// A line of inputs.jsonl.
Json input_record(const PairResult& result);

/// Lines of evidence.jsonl: one for each column.
std::vector<Json> evidence_records(const PairResult& result, std::span<const Column> columns);

}  // namespace editgauge
