#include "search/selection.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

namespace editgauge::objects {
namespace {

bool holds_a_negative_click(const RawCandidate& candidate, const Query& query) {
  return std::ranges::any_of(query.clicks, [&](const Click& click) {
    return !click.positive && candidate.mask.unpacked().contains({cvFloor(click.point.x), cvFloor(click.point.y)});
  });
}

std::optional<Fate> gate_for(const RawCandidate& candidate, const Query& query, const Gates& gates, cv::Size image) {
  const std::int64_t area = candidate.mask.area;
  if (area == 0) return Fate::empty;
  if (!query.is_parent && !gates.admit_area(area)) return Fate::area;
  if (query.source == Source::text) {
    if (candidate.score < gates.text_score) return Fate::text_score;
  } else {
    // SAM 1's scores can fall below 0, which a gate that is off must let through.
    if (gates.point_score > 0 && candidate.score < gates.point_score) return Fate::point_score;
    if (candidate.stability < gates.stability) return Fate::stability;
    if (!candidate.holds_its_click || holds_a_negative_click(candidate, query)) return Fate::misses_click;
  }
  if (is_cut_off(candidate.mask.bounds, query.tile, image)) return Fate::tile_edge;
  return std::nullopt;
}

}  // namespace

bool are_duplicates(const Patch& first, const Patch& second, const Merging& rule) {
  const auto smaller = static_cast<double>(std::min(first.area(), second.area()));
  const auto larger = static_cast<double>(std::max(first.area(), second.area()));
  const auto would_do = [&](double shared) {
    return shared / (smaller + larger - shared) >= rule.iou ||
           (shared / smaller >= rule.containment && larger / smaller <= rule.area_ratio);
  };
  // The bounds settle most pairs, without a look at the pixels.
  const double at_most = std::min<double>(smaller, (first.bounds() & second.bounds()).area());
  return would_do(at_most) && would_do(static_cast<double>(shared_area(first, second)));
}

Neighbourhood neighbourhood_of(std::span<const Found> found) {
  Neighbourhood neighbourhood;
  for (const Found& one : found) neighbourhood.add(one.mask.bounds());
  return neighbourhood;
}

Selector::Selector(const Search& search, cv::Size image, std::span<const Query> queries)
    : search_(search), image_(image), queries_(queries) {
  selection_.verdicts.resize(queries.size());
}

void Selector::add(std::size_t query, std::vector<RawCandidate> answers) {
  const std::scoped_lock lock(mutex_);
  for (std::size_t answer = 0; answer < answers.size(); ++answer) {
    const std::optional<Fate> gate = gate_for(answers[answer], queries_[query], search_.gates, image_);
    selection_.verdicts[query].push_back({gate.value_or(queries_[query].is_parent ? Fate::parent : Fate::proposal)});
    if (!gate) survivors_.push_back({{query, answer}, std::move(answers[answer])});
  }
}

bool Selector::ranks_before(const Survivor& first, const Survivor& second) const {
  // Ties go by content before they go by place, so that the proposals do not depend on the order of the passes.
  const auto rank_of = [&](const Survivor& survivor) {
    const Query& query = queries_[survivor.place.query];
    const auto& [mask, score, stability, holds_its_click] = survivor.candidate;
    return std::tuple(query.source, query.tile.area(), -score, -stability, mask.bounds.y, mask.bounds.x,
                      mask.bounds.height, std::string_view(mask.counts), std::string_view(query.label), query.tile.y,
                      query.tile.x, survivor.place);
  };
  return rank_of(first) < rank_of(second);
}

std::vector<Found> Selector::merge(bool parents) {
  std::vector<Found> kept;
  Neighbourhood neighbourhood;
  for (const auto& [place, candidate] : survivors_) {
    const Query& query = queries_[place.query];
    if (query.is_parent != parents) continue;
    Patch mask = candidate.mask.unpacked();
    const std::vector<std::size_t> near = neighbourhood.meeting(mask.bounds());
    const auto earlier = std::ranges::find_if(near, [&](std::size_t i) {
      return kept[i].label == query.label && are_duplicates(kept[i].mask, mask, search_.merging);
    });
    if (earlier != near.end()) {
      selection_.verdict_on(place) = {Fate::absorbed, kept[*earlier].place};
      continue;
    }
    neighbourhood.add(mask.bounds());
    kept.push_back(
        {place, query.source, query.label, query.tile, std::move(mask), candidate.score, candidate.stability});
  }
  return kept;
}

Selection Selector::finish() && {
  std::ranges::sort(survivors_,
                    [&](const Survivor& first, const Survivor& second) { return ranks_before(first, second); });
  selection_.proposals = merge(false);
  selection_.parents = merge(true);
  return std::move(selection_);
}

}  // namespace editgauge::objects
