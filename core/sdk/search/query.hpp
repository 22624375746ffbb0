#pragma once

#include <array>
#include <cstdint>
#include <editgauge/patch.hpp>
#include <editgauge/reporter.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace editgauge::objects {

constexpr int candidates_for_a_text = 200;
constexpr int candidates_for_a_point = 3;
constexpr std::size_t most_negatives = 3;  ///< among a prompt's clicks

/// In the order of rank.
enum class Source : std::uint8_t { text, clicks, grid };

constexpr std::array<std::string_view, 3> spellings(Source /*tag*/) { return {"text", "clicks", "grid"}; }

/// What the manual calls a request: one question about one part of the image.
struct Query {
  Source source = Source::grid;
  cv::Rect tile;
  std::string text;
  std::vector<Click> clicks;  ///< one prompt's, in the image's frame; the first is on the object
  int spacing = 0;            ///< of the grid

  // These two do not change the model's answer.
  std::string label;
  bool is_parent = false;

  /// All that does.
  [[nodiscard]] Json json() const;
};

/// How many points a grid has along a side. The first is half a spacing in.
int points_along(int side, int spacing);

/// A square of this side about a pixel, moved or cut so that it lies in the image.
cv::Rect square_about(cv::Point centre, int side, cv::Size image);

/// A mask at a few bytes for each column, for when there are too many to keep as patches.
struct PackedMask {
  static PackedMask of(const Patch& patch);
  [[nodiscard]] Patch unpacked() const;

  cv::Rect bounds;  ///< in the image's frame
  std::int64_t area = 0;
  std::string counts;  ///< COCO's runs, within the bounds
};

/// `{"box": [x, y, width, height], "area", "counts"}`
Json to_json(const PackedMask& mask);
PackedMask packed_mask_from(const Json& record);

/// [x, y, width, height]
Json to_json(const cv::Rect& rectangle);
cv::Rect rectangle_from(const Json& record);

/// One answer of the model, with all that the gates need to know.
struct RawCandidate {
  PackedMask mask;
  double score = 0;
  double stability = 0;
  bool holds_its_click = true;
};

/// Whether the mask may go on past the tile: it touches an edge that is not the image's.
bool is_cut_off(const cv::Rect& bounds, const cv::Rect& tile, cv::Size image);

/// Throws if the model fails on any prompt.
std::vector<RawCandidate> ask(const SamSegmentationMixin& segmenter, const Image& image, const Query& query);

/// Where answers come from: the model, or what was stored of it.
struct Oracle {
  std::function<std::vector<RawCandidate>(const Query&)> answer;
  int threads = 1;
  std::function<void(const Progress&)> progress = [](const Progress&) {};

  /// Calls `take` with each query's place and its answers, in any order and from any thread.
  void answer_all(std::span<const Query> queries, std::string_view task,
                  const std::function<void(std::size_t, std::vector<RawCandidate>)>& take) const;
};

}  // namespace editgauge::objects
