#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "search/neighbourhood.hpp"
#include "search/query.hpp"
#include "search/search.hpp"

namespace editgauge::objects {

/// Where a raw candidate ends. The gates come first, in the order in which it meets them.
enum class Fate : std::uint8_t {
  empty,
  area,
  text_score,
  point_score,
  stability,
  misses_click,
  tile_edge,
  absorbed,
  parent,
  removed,  ///< by a reviewer's decision
  proposal,
};

constexpr std::array<std::string_view, 11> spellings(Fate /*tag*/) {
  return {"empty",     "area",     "text_score", "point_score", "stability", "misses_click",
          "tile_edge", "absorbed", "parent",     "removed",     "proposal"};
}

/// Names a raw candidate.
struct Place {
  std::size_t query = 0;
  std::size_t answer = 0;

  friend auto operator<=>(const Place&, const Place&) = default;
};

struct Verdict {
  Fate fate = Fate::empty;
  Place absorbed_by;
};

/// A candidate that came through.
struct Found {
  Place place;
  Source source = Source::grid;
  std::string label;
  cv::Rect tile;
  Patch mask;
  double score = 0;
  double stability = 0;
  std::vector<std::string> flags;
  std::string refinement;  ///< what came of it, if it was tried
  std::size_t id = 0;      ///< in a folder's files and pictures
};

struct Selection {
  [[nodiscard]] Verdict& verdict_on(const Place& place) { return verdicts[place.query][place.answer]; }

  std::vector<std::vector<Verdict>> verdicts;  ///< by query and answer
  std::vector<Found> proposals;                ///< in the order of rank
  std::vector<Found> parents;
};

/// Whether two masks of one label are taken for one object.
bool are_duplicates(const Patch& first, const Patch& second, const Merging& rule);

/// Of their bounds, by their places.
Neighbourhood neighbourhood_of(std::span<const Found> found);

/// Gates the answers as they come, so that only the masks that pass are held, and then merges those.
class Selector {
 public:
  /// The search and the queries must outlive it.
  Selector(const Search& search, cv::Size image, std::span<const Query> queries);

  /// Once for each query, in any order and from any thread.
  void add(std::size_t query, std::vector<RawCandidate> answers);

  [[nodiscard]] Selection finish() &&;

 private:
  struct Survivor {
    Place place;
    RawCandidate candidate;
  };

  [[nodiscard]] bool ranks_before(const Survivor& first, const Survivor& second) const;
  [[nodiscard]] std::vector<Found> merge(bool parents);

  const Search& search_;
  cv::Size image_;
  std::span<const Query> queries_;
  std::mutex mutex_;
  Selection selection_;
  std::vector<Survivor> survivors_;
};

}  // namespace editgauge::objects
