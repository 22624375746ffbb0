#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "dataset/editors.hpp"
#include "dataset/pair_list.hpp"
#include "dataset/readers.hpp"
#include "dataset/row_choice.hpp"
#include "image/decoding.hpp"

namespace editgauge {

/// `json` also reads JSON Lines, and `csv` any separator. The other two spellings are there for people to write.
enum class PairsFormat : std::uint8_t { automatic, jsonl, json, csv, tsv, pie_bench, magicbrush, imgedit, geditbench };

constexpr std::array<std::string_view, 9> spellings(PairsFormat /*tag*/) {
  return {"auto", "jsonl", "json", "csv", "tsv", "pie-bench", "magicbrush", "imgedit", "geditbench"};
}

/// Of a suite with several turns: each from the true image before it, or only the last, from the editor's own.
enum class Turns : std::uint8_t { independent, iterative };

constexpr std::array<std::string_view, 2> spellings(Turns /*tag*/) { return {"independent", "iterative"}; }

/// The config's `dataset`, with the command line's changes.
struct DatasetSettings {
  std::filesystem::path path;  ///< a pairs file or a suite's, a folder, or an address on the Hub
  PairsFormat format = PairsFormat::automatic;
  std::optional<BoxFormat> box_format;
  std::optional<BoxUnits> box_units;
  std::vector<Editor> editors;
  std::filesystem::path root;   ///< what the pairs' paths are relative to, if not where it usually is
  std::filesystem::path boxes;  ///< a side file, if there is one
  std::optional<Turns> turns;
  Decoding decoding;
  std::string reader;  ///< a plugin's key
  Setting reader_options{std::make_shared<Node>()};
  Readers readers;
  std::string split;
  RowChoice rows;
  std::filesystem::path captions;  ///< MagicBrush's
  bool needs_edits = true;

  [[nodiscard]] bool rows_need_edits() const { return needs_edits && editors.empty(); }

  [[nodiscard]] BoxConvention convention() const {
    return {box_format.value_or(BoxFormat::xyxy), box_units.value_or(BoxUnits::pixels), box_format || box_units};
  }
};

struct Dataset {
  std::filesystem::path file;
  std::filesystem::path folder;  ///< what the pairs' paths are relative to
  BoxConvention convention;
  Decoding decoding;
  PairList pairs;
  std::size_t pairs_in_input = 0;  ///< more than there are here, under --limit or in a shard
  Readers readers;

  /// A path that names nothing as it stands is tried as Windows and macOS would spell it.
  [[nodiscard]] std::filesystem::path locate(const std::string& written) const;
  [[nodiscard]] std::filesystem::path locate_edited(const Pair& pair) const;

  /// Drops the pairs at all other places.
  void keep(std::span<const std::size_t> places);
};

/// A malformed row is kept, to become a null. Throws if no row is sound, or a pair is repeated.
Dataset read_dataset(const DatasetSettings& settings, Reporter& reporter);

/// The same, with a message for each repeat instead of an exception at the first.
Dataset read_dataset(const DatasetSettings& settings, Reporter& reporter, std::vector<std::string>& repeats);

/// Looks at the boxes of a sample of the pairs. Warns or throws as ConventionSurvey advises.
void survey_boxes(const Dataset& dataset, Reporter& reporter);

}  // namespace editgauge
