#include "objects/pictures.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "support/text.hpp"

namespace editgauge::objects {
namespace {

constexpr int sheet_scale = 3;
constexpr int overlay_side = 1024;
constexpr int plan_side = 640;
constexpr int gap = 12;
constexpr int header_height = 34;
constexpr int font = cv::FONT_HERSHEY_SIMPLEX;
constexpr double header_font = 0.55;
constexpr double small_font = 0.4;

const cv::Vec3b ink{40, 32, 28};
const cv::Vec3b paper{255, 255, 255};

/// Okabe and Ito's brighter ones, so that neighbours differ for colour-blind eyes too.
cv::Vec3b colour_of(std::size_t number) {
  static const std::array<cv::Vec3b, 5> colours{
      {{0, 159, 230}, {233, 180, 86}, {66, 228, 240}, {115, 200, 0}, {187, 131, 224}}};
  return colours.at(number % colours.size());
}

cv::Size size_of(const std::string& text, double font_size) {
  return cv::getTextSize(text, font, font_size, 1, nullptr);
}

void write_centred(cv::Mat3b& picture, const std::string& text, cv::Point centre, const cv::Vec3b& colour) {
  const cv::Size size = size_of(text, small_font);
  const cv::Point start = centre + cv::Point(-size.width / 2, size.height / 2);
  if (colour != ink) cv::putText(picture, text, start, font, small_font, ink, 3, cv::LINE_AA);
  cv::putText(picture, text, start, font, small_font, colour, 1, cv::LINE_AA);
}

cv::Mat3b framed(const cv::Mat3b& picture, int top, int left, int bottom, int right) {
  cv::Mat3b result;
  cv::copyMakeBorder(picture, result, top, bottom, left, right, cv::BORDER_CONSTANT, paper);
  return result;
}

cv::Mat3b under_header(const cv::Mat3b& picture, const std::string& header) {
  const int lacking = size_of(header, header_font).width - picture.cols;
  cv::Mat3b result = framed(picture, header_height, gap, gap, gap + std::max(lacking, 0));
  cv::putText(result, header, {gap, header_height - gap}, font, header_font, ink, 1, cv::LINE_AA);
  return result;
}

/// A part of the image, in which each pixel has become a square.
struct Enlargement {
  Enlargement(const Image& image, const cv::Rect& part, int times) : region(part), scale(times) {
    cv::cvtColor(enlarged(image.rgb()(region)), picture, cv::COLOR_RGB2BGR);
  }

  [[nodiscard]] cv::Mat enlarged(const cv::Mat& pixels) const {
    cv::Mat result;
    cv::resize(pixels, result, pixels.size() * scale, 0, 0, cv::INTER_NEAREST_EXACT);
    return result;
  }

  [[nodiscard]] cv::Point place_of(cv::Point pixel) const { return (pixel - region.tl()) * scale; }

  void outline(const Patch& mask, const cv::Vec3b& colour) {
    // With a margin, so that the region's edge does not pass for the mask's.
    const cv::Rect seen = mask.bounds() & (region - cv::Point(1, 1) + cv::Size(2, 2));
    if (seen.empty()) return;
    std::vector<std::vector<cv::Point>> contours;
    cv::findContours(enlarged(mask.within(seen).pixels()), contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE,
                     place_of(seen.tl()));
    cv::drawContours(picture, contours, -1, colour);
  }

  void draw(const Selection& selection) {
    for (const Found& parent : selection.parents) outline(parent.mask, paper);
    for (const Found& proposal : selection.proposals) outline(proposal.mask, colour_of(proposal.id));
    for (const Found& proposal : selection.proposals) {
      const cv::Rect seen = proposal.mask.bounds() & region;
      const Patch part = seen.empty() ? Patch() : Patch(proposal.mask.within(seen), seen.tl());
      if (part.area() > 0) write_id(proposal.id, place_of(deepest_pixel(part).pixel));
    }
  }

  void write_id(std::size_t id, cv::Point place) {
    const std::string text = std::to_string(id);
    const cv::Size half = size_of(text, small_font) / 2 + cv::Size(1, 1);
    place.x = std::max(half.width, std::min(place.x, picture.cols - half.width));
    place.y = std::max(half.height, std::min(place.y, picture.rows - half.height));
    write_centred(picture, text, place, colour_of(id));
  }

  [[nodiscard]] cv::Mat3b between_rulers() const {
    constexpr int step = 20;
    constexpr int tick = 5;
    const cv::Point margin(48, 22);
    cv::Mat3b result = framed(picture, margin.y, margin.x, gap / 2, gap);
    const auto first_after = [](int pixel) { return (pixel + step - 1) / step * step; };
    const auto middle_of = [&](int x, int y) { return margin + place_of({x, y}) + cv::Point(scale, scale) / 2; };
    for (int x = first_after(region.x); x < region.br().x; x += step) {
      const cv::Point foot(middle_of(x, 0).x, margin.y - 1);
      cv::line(result, foot, foot - cv::Point(0, tick), ink);
      write_centred(result, std::to_string(x), {foot.x, (margin.y - tick) / 2}, ink);
    }
    for (int y = first_after(region.y); y < region.br().y; y += step) {
      const cv::Point foot(margin.x - 1, middle_of(0, y).y);
      cv::line(result, foot, foot - cv::Point(tick, 0), ink);
      write_centred(result, std::to_string(y), {(margin.x - tick) / 2, foot.y}, ink);
    }
    return result;
  }

  cv::Rect region;
  int scale;
  cv::Mat3b picture;
};

cv::Mat3b draw_pass(const PlannedPass& planned, cv::Mat3b panel, double scale) {
  // Any finer, and the marks would only hide the picture.
  constexpr double finest = 3;
  const auto& [pass, tiling, is_parents] = planned;
  const auto place_of = [&](double x, double y) { return cv::Point(cvFloor(x * scale), cvFloor(y * scale)); };
  const bool has_room = (pass.tile.value_or(INT_MAX) - pass.overlap) * scale >= finest;
  for (std::size_t i = 0; const cv::Rect& tile : has_room ? tiling.tiles() : std::vector{cv::Rect({}, tiling.tile)}) {
    const std::size_t row = i / tiling.columns.size();
    const std::size_t column = i++ % tiling.columns.size();
    // Each a little in from its neighbours, whose edges it shares.
    const cv::Point inset = cv::Point(2, 2) * static_cast<int>((row + column) % 2);
    cv::rectangle(panel, {place_of(tile.x, tile.y) + inset, place_of(tile.br().x, tile.br().y) - inset},
                  colour_of(column + 2 * row));
  }
  const int spacing = pass.grid.value_or(0);
  for (int row = 0; spacing * scale >= finest && row < points_along(tiling.tile.height, spacing); ++row) {
    for (int column = 0; column < points_along(tiling.tile.width, spacing); ++column)
      cv::rectangle(panel, {place_of((column + 0.5) * spacing, (row + 0.5) * spacing), cv::Size(2, 2)}, colour_of(0));
  }
  return panel;
}

}  // namespace

cv::Mat3b draw_bare(const Image& image) { return Enlargement(image, {{}, image.size()}, 1).picture; }

cv::Mat3b draw_plan(const Plan& plan, const std::optional<Image>& image) {
  const double scale = 1.0 * plan_side / std::max(plan.image.width, plan.image.height);
  cv::Mat3b ground(cvCeil(plan.image.height * scale), cvCeil(plan.image.width * scale), cv::Vec3b::all(70));
  if (image) cv::resize(draw_bare(*image), ground, ground.size(), 0, 0, scale < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);

  cv::Mat picture;
  for (std::size_t i = 0; const PlannedPass& planned : plan.passes) {
    if (planned.is_parents) continue;
    const cv::Mat3b panel = framed(draw_pass(planned, ground.clone(), scale), 0, 0, 0, plan_side + 1 - ground.cols);
    const bool repeats_a_grid = planned.pass.grid && planned.tiling.count() > 1;
    picture.push_back(cv::Mat(under_header(
        panel, fmt::format("passes[{}]: {} of {}x{}{}", i++,
                           counted(static_cast<std::size_t>(planned.tiling.count()), "tile"), planned.tiling.tile.width,
                           planned.tiling.tile.height, repeats_a_grid ? ", each with the first one's grid" : ""))));
  }
  return picture;
}

cv::Mat3b draw_overlay(const Image& image, const Selection& selection) {
  const cv::Size size = image.size();
  Enlargement whole(image, {{}, size},
                    std::clamp(cvCeil(1.0 * overlay_side / std::max(size.width, size.height)), 1, sheet_scale));
  whole.draw(selection);
  return under_header(whole.picture,
                      fmt::format("{}, which nobody has checked", counted(selection.proposals.size(), "proposal")));
}

cv::Mat3b draw_sheet(const Image& image, const Selection& selection, const Sheet& sheet) {
  Enlargement crop(image, sheet.region, sheet_scale);
  const cv::Mat3b pixels = crop.between_rulers();
  crop.draw(selection);
  cv::Mat3b both;
  cv::hconcat(pixels, crop.between_rulers(), both);
  return under_header(
      both, fmt::format("Sheet {}. Origin x={}, y={}; {}x{} pixels at {}x. Left: pixels. Right: proposals.", sheet.name,
                        sheet.region.x, sheet.region.y, sheet.region.width, sheet.region.height, sheet_scale));
}

}  // namespace editgauge::objects
