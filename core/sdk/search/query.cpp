#include "search/query.hpp"

#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <editgauge/stage.hpp>
#include <numeric>

#include "process/embedding_lease.hpp"
#include "support/stages.hpp"

namespace editgauge::objects {
namespace {

/// As many as a GPU decodes at once. Their logits take 50 MB.
constexpr std::size_t prompts_at_a_time = 64;

/// So that a stored answer reads well, and a score of 0.7 in fp32 is not under 0.7.
double rounded(double value) { return std::round(value * 1e6) / 1e6; }

/// In the tile's frame.
std::vector<Prompt> prompts_of(const Query& query) {
  if (query.source == Source::text) return {{.text = query.text}};
  if (query.source == Source::clicks) {
    Prompt prompt{.clicks = query.clicks};
    for (auto& [point, positive] : prompt.clicks) point = {point.x - query.tile.x, point.y - query.tile.y};
    return {prompt};
  }
  std::vector<Prompt> grid;
  for (int row = 0; row < points_along(query.tile.height, query.spacing); ++row) {
    for (int column = 0; column < points_along(query.tile.width, query.spacing); ++column)
      grid.push_back({.clicks = {{{(column + 0.5) * query.spacing, (row + 0.5) * query.spacing}}}});
  }
  return grid;
}

void add_candidates(const Segmentation& answer, const Prompt& prompt, const Query& query,
                    std::vector<RawCandidate>& candidates) {
  const Stage stage("finish masks");
  std::vector<std::size_t> best_first(answer.candidates.size());
  std::iota(best_first.begin(), best_first.end(), 0);
  std::ranges::stable_sort(best_first, std::greater(), [&](std::size_t i) { return answer.candidates[i].score; });
  const std::size_t most = query.source == Source::text ? candidates_for_a_text : candidates_for_a_point;
  best_first.resize(std::min(best_first.size(), most));

  for (const std::size_t i : best_first) {
    const cv::Mat1f logits = answer.full_logits(i);
    RawCandidate& candidate =
        candidates.emplace_back(RawCandidate{.mask = PackedMask::of(Patch(Mask(logits > 0), query.tile.tl())),
                                             .score = rounded(answer.candidates[i].score),
                                             .stability = rounded(stability(logits))});
    if (prompt.clicks.empty()) continue;
    const auto [x, y] = prompt.clicks.front().point;
    candidate.holds_its_click = logits(cvFloor(y), cvFloor(x)) > 0;
  }
}

}  // namespace

Json Query::json() const {
  Json record{{"tile", to_json(tile)}};
  if (source == Source::text) record["text"] = text;
  if (source == Source::grid) record["grid"] = spacing;
  for (const auto& [point, positive] : clicks) record["clicks"].push_back({point.x, point.y, positive});
  return record;
}

int points_along(int side, int spacing) { return (2 * side + spacing - 1) / (2 * spacing); }

cv::Rect square_about(cv::Point centre, int side, cv::Size image) {
  const cv::Size size(std::min(side, image.width), std::min(side, image.height));
  return {cv::Point(std::clamp(centre.x - size.width / 2, 0, image.width - size.width),
                    std::clamp(centre.y - size.height / 2, 0, image.height - size.height)),
          size};
}

PackedMask PackedMask::of(const Patch& patch) {
  if (patch.area() == 0) return {};
  return {patch.bounds(), patch.area(), encode(Mask(patch.pixels())).counts};
}

Patch PackedMask::unpacked() const {
  return area == 0 ? Patch() : Patch(decode({.size = bounds.size(), .counts = counts}), bounds.tl());
}

Json to_json(const PackedMask& mask) {
  return {{"box", to_json(mask.bounds)}, {"area", mask.area}, {"counts", mask.counts}};
}

PackedMask packed_mask_from(const Json& record) {
  return {rectangle_from(record.at("box")), record.at("area"), record.at("counts")};
}

Json to_json(const cv::Rect& rectangle) { return {rectangle.x, rectangle.y, rectangle.width, rectangle.height}; }

cv::Rect rectangle_from(const Json& record) {
  const auto [x, y, width, height] = record.get<std::array<int, 4>>();
  return {x, y, width, height};
}

bool is_cut_off(const cv::Rect& bounds, const cv::Rect& tile, cv::Size image) {
  const cv::Rect with_margin(bounds.x - 1, bounds.y - 1, bounds.width + 2, bounds.height + 2);
  return (with_margin & cv::Rect({}, image)) != (with_margin & tile);
}

std::vector<RawCandidate> ask(const SamSegmentationMixin& segmenter, const Image& image, const Query& query) {
  const Image tile = query.tile.size() == image.size() ? image : Image::from_rgb(image.rgb()(query.tile));
  // The tile's embedding stays for all its batches, and does not pile up in the pair's lease with every other tile's.
  const EmbeddingLease lease;
  const std::vector<Prompt> prompts = prompts_of(query);
  std::vector<RawCandidate> candidates;
  for (std::size_t next = 0; next < prompts.size();) {
    const auto batch = std::span(prompts).subspan(next, std::min(prompts_at_a_time, prompts.size() - next));
    for (const Segmentation& answer : segmenter.segment(tile, batch)) {
      if (!answer.failure.empty())
        throw Error("the tile at {},{} got no answer: {}", query.tile.x, query.tile.y, answer.failure);
      add_candidates(answer, prompts[next++], query, candidates);
    }
  }
  return candidates;
}

void Oracle::answer_all(std::span<const Query> queries, std::string_view task,
                        const std::function<void(std::size_t, std::vector<RawCandidate>)>& take) const {
  // A tile's queries follow each other, so that it is encoded once.
  std::vector<std::size_t> order(queries.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    const cv::Rect& tile = queries[i].tile;
    return std::array{tile.width, tile.height, tile.y, tile.x};
  });

  std::mutex mutex;
  std::size_t done = 0;
  const auto answer_one = [&](std::size_t turn) {
    take(order[turn], answer(queries[order[turn]]));
    const std::scoped_lock lock(mutex);
    progress({task, Progress::Unit::requests, ++done, queries.size()});
  };
  if (threads > 1) return in_parallel(queries.size(), threads, answer_one);
  for (std::size_t turn = 0; turn < queries.size(); ++turn) answer_one(turn);
}

}  // namespace editgauge::objects
