#pragma once

#include <editgauge/error.hpp>
#include <span>
#include <string>
#include <vector>

#include "search/query.hpp"
#include "search/search.hpp"

namespace editgauge::objects {

/// The multiples of `tile - overlap` that fit, and one more against the far edge if a strip is left.
std::vector<int> tile_origins(int length, int tile, int overlap);

/// Overlapping tiles that cover an image. They are cut to it where it is smaller.
struct Tiling {
  Tiling(cv::Size image, int side, int overlap);

  [[nodiscard]] std::int64_t count() const { return std::ssize(columns) * std::ssize(rows); }
  /// Row by row.
  [[nodiscard]] std::vector<cv::Rect> tiles() const;
  friend bool operator==(const Tiling&, const Tiling&) = default;

  cv::Size tile;
  std::vector<int> columns;
  std::vector<int> rows;
};

struct PlannedPass {
  Pass pass;
  Tiling tiling;
  bool is_parents = false;

  [[nodiscard]] Cost cost() const;
};

/// What a search comes to on an image of one size. It is cheap to make and to count, however much it would cost.
struct Plan {
  Plan(const Search& search, cv::Size size);

  [[nodiscard]] Cost cost() const;
  [[nodiscard]] std::int64_t encodes() const;
  [[nodiscard]] std::vector<Query> queries() const;

  cv::Size image;
  std::vector<PlannedPass> passes;
  std::vector<std::string> warnings;
};

struct Excess {
  std::string cap;
  std::int64_t planned = 0;
  std::int64_t limit = 0;
};

std::vector<Excess> excesses(const Cost& cost, const Cost& budget);

struct OverBudget : Error {
  using Error::Error;
};

/// Throws an OverBudget that names every cap that is exceeded.
void require_budget(const Cost& cost, const Cost& budget);

}  // namespace editgauge::objects
