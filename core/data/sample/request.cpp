#include "sample/request.hpp"

#include <fmt/format.h>

#include <editgauge/mask_processor.hpp>
#include <opencv2/core.hpp>

#include "api/names.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// A mask is the region that was edited, so it says nothing about the objects to keep.
bool sees_mask(const View& view) { return view.role != Role::keep; }

bool scope_is_boxes(const Request& request) { return request.scope != Scope::all && !request.edit_mask; }

std::vector<Box> boxes_in_use(const Request& request, const Metric& metric) {
  if (metric.needs_boxes) return request.boxes;
  if (!scope_is_boxes(request)) return {};
  std::vector<Box> boxes = request.boxes;
  boxes.insert(boxes.end(), request.edited_boxes.begin(), request.edited_boxes.end());
  return boxes;
}

/// Drops the objects that lie mostly outside what the edit covers. False if none is left.
bool keep_covered_objects(Request& request) {
  for (std::size_t i = request.boxes.size(); request.covered && i-- > 0;) {
    const cv::Rect pixels = request.boxes[i].pixels(request.ref.size());
    if (pixels.empty() || 2 * cv::countNonZero(request.covered->pixels()(pixels)) >= pixels.area()) continue;
    const auto place = static_cast<std::ptrdiff_t>(i);
    if (request.edited_boxes.size() == request.boxes.size())
      request.edited_boxes.erase(request.edited_boxes.begin() + place);
    request.boxes.erase(request.boxes.begin() + place);
    if (!request.roles.empty()) request.roles.erase(request.roles.begin() + place);
  }
  return !request.boxes.empty();
}

std::optional<Score> null_for(const Request& request, const View& view, const Metric& metric) {
  if (uses_boxes(view, metric, request.edit_mask.has_value())) {
    const std::size_t boxes = boxes_in_use(request, metric).size();
    for (const Json& findings : request.prepared) {
      if (boxes == 0 && view.role != Role::keep && findings.contains("not_found"))
        return Score::not_applicable(
            fmt::format("found no '{}' in the edit", plain_text(findings.at("not_found").front())));
    }
    if (boxes == 0 && view.role)
      return Score::not_applicable(fmt::format("the pair has no box with the role {}", name_of(*view.role)));
    std::vector<BoxEvidence> unusable = unusable_boxes(request, metric);
    if (unusable.size() == boxes) return Score::mean_of(std::move(unusable));  // No boxes, or only skipped ones.
  }
  if (request.scope == Scope::all) return std::nullopt;
  const std::int64_t area = MaskProcessor::scope_mask(request).area();
  const bool is_outside = request.scope == Scope::unedit_area;
  // Such boxes say nothing of where the background is.
  const bool boxes_miss_every_pixel = is_outside && !request.edit_mask && area == request.ref.size().area();
  if (area > 0 && !boxes_miss_every_pixel) return std::nullopt;
  Score null = Score::not_applicable(fmt::format("{} {}", request.edit_mask ? "the mask covers" : "the boxes cover",
                                                 is_outside && area == 0 ? "the whole image" : "no pixel"));
  null.evidence.boxes = unusable_boxes(request, metric);
  return null;
}

}  // namespace

bool uses_boxes(const View& view, const Metric& metric, bool has_mask) {
  return metric.needs_boxes || (view.scope != Scope::all && !(has_mask && sees_mask(view)));
}

bool uses_mask(const View& view) { return view.scope != Scope::all && sees_mask(view); }

std::vector<Box> boxes_in_view(const View& view, const std::vector<Box>& boxes, const std::vector<Role>& roles) {
  if (!view.role) return boxes;
  std::vector<Box> kept;
  for (std::size_t i = 0; i < std::min(boxes.size(), roles.size()); ++i) {
    if (roles[i] == view.role) kept.push_back(boxes[i]);
  }
  return kept;
}

std::vector<BoxEvidence> unusable_boxes(const Request& request, const Metric& metric) {
  std::vector<BoxEvidence> unusable;
  for (const Box& box : boxes_in_use(request, metric)) {
    if (auto defect = box.defect(request.ref.size())) unusable.push_back({.box = box, .skipped = std::move(*defect)});
  }
  return unusable;
}

std::optional<std::string> size_refusal(const Metric& metric, const Options& init_config, const Options& runtime_params,
                                        cv::Size ref) try {
  if (metric.check_size) metric.check_size(init_config, runtime_params, ref);
  return std::nullopt;
} catch (...) {
  return describe_current_exception();
}

std::variant<Request, Score> make_request(const Sample& sample, const View& view, const Metric& metric,
                                          const Options& options) {
  if ((view.against == Against::target || metric.sees_target) && !sample.target.content) {
    return sample.target.failure.empty() ? Score::not_applicable("the pair has no target")
                                         : Score::failed(sample.target.failure);
  }
  const bool needs_mask =
      view.scope != Scope::all || metric.sees_regions || (metric.needs_boxes && sample.boxes.empty());
  if (sees_mask(view) && needs_mask && !sample.mask.failure.empty()) return Score::failed(sample.mask.failure);

  const PairText text = sample.text.only(view.reads);
  Request request{.ref = view.against == Against::target ? *sample.target.content : sample.ref,
                  .edited = sample.edited,
                  .boxes = boxes_in_view(view, sample.boxes, sample.roles),
                  .edited_boxes = boxes_in_view(view, sample.edited_boxes, sample.roles),
                  .edit_mask = sees_mask(view) ? sample.mask.content : std::nullopt,
                  .instruction = text.instruction,
                  .metric = metric.name,
                  .options = options,
                  .scope = view.scope,
                  .text = text,
                  .covered = sample.covered,
                  .prepared = sample.prepared,
                  .own_edit = sample.own_edit,
                  .target = metric.sees_target ? sample.own_target : std::nullopt};
  request.roles = view.role ? std::vector(request.boxes.size(), *view.role) : sample.roles;
  // An editor that added nothing must not escape the score of what it should have left alone.
  const bool is_all_unedited = sample.has_found_boxes && view.scope == Scope::unedit_area && view.role != Role::keep &&
                               !metric.needs_boxes && !request.edit_mask && request.boxes.empty() &&
                               request.edited_boxes.empty();
  if (is_all_unedited) {
    request.scope = Scope::all;
    return request;
  }
  if (metric.needs_boxes && !request.boxes.empty() && !keep_covered_objects(request))
    return Score::not_applicable("the edit was cropped, and no longer shows the boxes");
  if (auto null = null_for(request, view, metric)) return std::move(*null);
  if (metric.follows_objects && !request.edited_boxes.empty() && request.edited_boxes.size() != request.boxes.size()) {
    return Score::failed(fmt::format("the pair has {} coords and {} edited_coords; give one for each box, or none",
                                     request.boxes.size(), request.edited_boxes.size()));
  }
  return request;
}

}  // namespace editgauge
