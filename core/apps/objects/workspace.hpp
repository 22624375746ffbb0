#pragma once

#include <filesystem>
#include <mutex>
#include <optional>

#include "objects/lazy_segmenter.hpp"
#include "objects/record.hpp"
#include "objects/results.hpp"
#include "support/files.hpp"

namespace editgauge::objects {

/// The folder of one image's search, locked while this lives. A command changes the record and publishes: every result
/// is then worked out again from the raw answers, and the model loads only for those that are not stored.
class Workspace {
 public:
  static constexpr const char* overlay_name = "overlay.png";
  static constexpr const char* sheets_name = "sheets";
  static constexpr const char* form_name = "observations.json";

  /// For a search in `image`, in a folder that is new or holds that image. It keeps the folder's review. Throws
  /// OverBudget before it touches the folder or any weights.
  Workspace(std::filesystem::path folder, const std::filesystem::path& image, const Options& options,
            const Decoding& decoding, PipelineSettings settings, Reporter& reporter);

  /// Opens a folder that holds a search. `overrides` are `search.KEY=VALUE`, and change it, but not its model.
  Workspace(std::filesystem::path folder, std::span<const std::string> overrides, PipelineSettings settings,
            Reporter& reporter);

  /// From now on the folder has sheets. Without a crop, they stay as they were or get the usual one. Throws
  /// if another crop would take away the sheets of a form that waits to be observed.
  void keep_sheets(std::optional<int> crop);

  /// Returns how many of the file's observations are new. The folder's own form is then set aside for a blank one.
  std::size_t observe(const std::filesystem::path& file);

  void remove(std::span<const std::size_t> ids, const std::string& reason);
  void restore(std::span<const std::size_t> ids);
  void refine(std::optional<int> crop);

  /// Writes the record and all that follows from it, and returns the summary.
  /// If it throws, only raw answers are new, and a new folder's claim to its image.
  Json publish();

 private:
  void lock();
  void change_search(std::span<const std::string> overrides);
  void require_room_for(const std::optional<Record>& earlier, const std::string& image_sha256) const;
  [[nodiscard]] Json identify_model(const std::optional<Record>& earlier);
  [[nodiscard]] std::filesystem::path form() const { return folder_ / sheets_name / form_name; }
  [[nodiscard]] std::vector<RawCandidate> ask_the_model(const Query& query);
  [[nodiscard]] Results work_out();
  void write_sheets(const Selection& selection) const;

  std::filesystem::path folder_;
  PipelineSettings settings_;
  Reporter& reporter_;
  std::optional<FileLock> lock_;
  Record record_;
  std::optional<int> earlier_crop_;
  bool is_form_taken_ = false;
  std::optional<Image> image_;
  std::optional<LazySegmenter> segmenter_;
  std::mutex claiming_;
  std::size_t asked_ = 0;  ///< of the model; a command may work its results out more than once
};

}  // namespace editgauge::objects
