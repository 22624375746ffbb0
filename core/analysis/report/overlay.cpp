#include "report/overlay.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/mask_processor.hpp>
#include <map>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "results/pair_result.hpp"
#include "sample/request.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

// Blue, green, red. The first two are Okabe and Ito's, which stay apart for colour-blind eyes; report.css has them too.
const cv::Vec3b ref_colour{178, 114, 0};
const cv::Vec3b edited_colour{0, 159, 230};
const cv::Vec3b both_colour{150, 150, 150};
const cv::Vec3b pixels_colour{110, 30, 70};
const cv::Vec3b ink{40, 32, 28};
const cv::Vec3b paper{255, 255, 255};
constexpr int stand_in_level = 215;
constexpr int font = cv::FONT_HERSHEY_SIMPLEX;

std::optional<EncodedMask> mask_in(const std::optional<MaskEvidence>& found) {
  return found ? std::optional(found->mask) : std::nullopt;
}

cv::Mat1b pixels_of(const std::optional<EncodedMask>& mask, cv::Size size) {
  return mask ? decode(*mask).resized(size).pixels() : cv::Mat1b(size, 0);
}

cv::Mat scaled(const cv::Mat& pixels, cv::Size size) {
  cv::Mat result;
  cv::resize(pixels, result, size, 0, 0, size.width < pixels.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
  return result;
}

cv::Mat3b photograph(const Image& image, cv::Size size) {
  cv::Mat3b panel;
  cv::cvtColor(scaled(image.rgb(), size), panel, cv::COLOR_RGB2BGR);
  return panel;
}

bool is_stand_in(const Image& image) {
  return cv::norm(cv::Mat(image.rgb().reshape(1) != stand_in_level), cv::NORM_INF) == 0;
}

cv::Mat3b faded(const cv::Mat3b& photograph) {
  cv::Mat grey;
  cv::Mat3b panel;
  cv::cvtColor(photograph, grey, cv::COLOR_BGR2GRAY);
  cv::cvtColor(grey * 0.13 + 222, panel, cv::COLOR_GRAY2BGR);
  return panel;
}

/// `cover` is from 0 to 255, and of any size.
void tint(cv::Mat3b& panel, const cv::Mat1b& cover, const cv::Vec3b& colour, double opacity) {
  cv::Mat1f weight;
  scaled(cover, panel.size()).convertTo(weight, CV_32F, opacity / 255);
  cv::blendLinear(cv::Mat3b(panel.size(), colour), panel.clone(), weight, cv::Mat1f(1 - weight), panel);
}

/// Not a tint, which would pass for a change of colour.
void outline(cv::Mat3b& panel, const cv::Mat1b& mask, const cv::Vec3b& colour) {
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(scaled(mask, panel.size()) > 127, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  cv::drawContours(panel, contours, -1, paper, 3, cv::LINE_AA);
  cv::drawContours(panel, contours, -1, colour, 2, cv::LINE_AA);
}

void draw_masks(const Scene& scene, cv::Size size, Panels& panels) {
  cv::Mat1b both(size, 0);
  cv::Mat1b ref_only(size, 0);
  cv::Mat1b edited_only(size, 0);
  // Object by object, since a difference in a small one would vanish inside a large one's mask.
  for (const Scene::Object& object : scene.objects) {
    const cv::Mat1b ref = pixels_of(object.ref, size);
    const cv::Mat1b edited = pixels_of(object.edited, size);
    both |= ref & edited;
    ref_only |= ref & ~edited;
    edited_only |= edited & ~ref;
    outline(panels.ref, ref, ref_colour);
    outline(panels.edited, edited, edited_colour);
  }
  tint(panels.difference, both, both_colour, 0.45);
  tint(panels.difference, ref_only, ref_colour, 1);
  tint(panels.difference, edited_only, edited_colour, 1);
}

/// On one scale for all pairs. The square root lets a change of a few levels show.
void draw_pixel_differences(const Image& ref, const Image& edited, cv::Mat3b& panel) {
  cv::Mat difference;
  cv::absdiff(ref.rgb(), edited.rgb(), difference);
  cv::transform(scaled(difference, panel.size()), difference, cv::Matx13f::all(1.0F / 3));
  difference.convertTo(difference, CV_32F, 1.0 / 128);
  cv::sqrt(difference, difference);
  difference.convertTo(difference, CV_8U, 255);
  panel.setTo(paper);
  tint(panel, difference, pixels_colour, 1);
}

/// By the code that gave the pipe its scope.
void hatch_outside_scope(const Sample& sample, const View& view, cv::Mat3b& panel) {
  const auto request = make_request(sample, view, {}, {});
  cv::Mat1b outside(panel.size(), 255);
  if (const Request* asked = std::get_if<Request>(&request))
    outside = scaled(MaskProcessor::scope_mask(*asked).pixels(), panel.size()) < 128;
  cv::Mat3b hatching(panel.size(), cv::Vec3b::all(240));
  for (int x = -panel.rows; x < panel.cols; x += 12)
    cv::line(hatching, {x, panel.rows}, {x + panel.rows, 0}, cv::Vec3b::all(205), 1, cv::LINE_AA);
  hatching.copyTo(panel, outside);
}

void draw_boxes(std::span<const Box> boxes, const Scene& scene, cv::Size size, cv::Mat3b& panel) {
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (boxes[i].defect(size) || (i < scene.objects.size() && !scene.singles_out(i))) continue;
    const cv::Rect box = boxes[i].rescaled(size, panel.size()).pixels(panel.size());
    cv::rectangle(panel, box, paper, 2);
    cv::rectangle(panel, box, ink);
    if (boxes.size() < 2 || i >= most_boxes) continue;
    const std::string number = std::to_string(i + 1);
    cv::rectangle(panel, {box.tl(), cv::Size(7 + 10 * static_cast<int>(number.size()), 18)}, ink, cv::FILLED);
    cv::putText(panel, number, box.tl() + cv::Point(3, 14), font, 0.5, paper, 1, cv::LINE_AA);
  }
}

void draw_dashed(const cv::Rect& rectangle, cv::Mat3b& panel) {
  cv::Mat1b line(panel.size(), 0);
  cv::rectangle(line, rectangle, 255);
  line.forEach([](uchar& pixel, const int* place) { pixel = (place[0] + place[1]) % 10 < 5 ? pixel : 0; });
  panel.setTo(ink, line);
}

View view_of(const Json& fingerprint) {
  const Json& role = fingerprint.at("role");
  return {.scope = named<Scope>(plain_text(fingerprint.at("scope"))),
          .role = role.is_null() ? std::nullopt : std::optional(named<Role>(plain_text(role))),
          .against = named<Against>(plain_text(fingerprint.at("against")))};
}

/// Gives the place where more text may follow.
cv::Point write(cv::Mat3b& strip, const std::string& text, cv::Point place) {
  cv::putText(strip, text, place, font, 0.55, ink, 1, cv::LINE_AA);
  return place + cv::Point(cv::getTextSize(text, font, 0.55, 1, nullptr).width + 14, 0);
}

}  // namespace

bool Scene::has_masks() const {
  return std::ranges::any_of(objects, [](const Object& object) { return object.ref || object.edited; });
}

bool Scene::singles_out(std::size_t object) const {
  return objects.size() <= most_boxes || !objects[object].ref || !objects[object].edited;
}

std::vector<Scene> scenes_of(std::span<const Score> scores, std::span<const Column> columns, const Sample& sample,
                             const Json& fingerprints) {
  std::vector<Scene> scenes;
  std::map<std::string, std::size_t> by_look;
  for (std::size_t entry = 0; entry < scores.size(); ++entry) {
    Scene scene{.view = view_of(fingerprints.at(columns[entry].name))};
    for (const BoxEvidence& box : scores[entry].evidence.boxes) {
      scene.objects.push_back({box.box, mask_in(box.ref), mask_in(box.edited), box.crop});
      scene.edited_boxes.push_back(box.edited_box.value_or(box.box));
    }
    if (scene.has_masks()) {
      scene.view.scope = Scope::all;
    } else {
      scene.objects.clear();
      for (const Box& box : boxes_in_view(scene.view, sample.boxes, sample.roles)) scene.objects.push_back({box});
      scene.edited_boxes = boxes_in_view(scene.view, sample.edited_boxes, sample.roles);
    }

    std::string look = name_of(scene.view.against) + name_of(scene.view.scope);
    const auto text_of = [](const Box& box) { return fmt::format(" {} {} {} {} ", box.x1, box.y1, box.x2, box.y2); };
    for (const auto& [box, ref, edited, crop] : scene.objects)
      look += text_of(box) + (ref ? ref->counts : "") + text_of(crop.value_or(Box())) + (edited ? edited->counts : "");
    for (const Box& box : scene.edited_boxes) look += text_of(box);
    const auto [known, is_new] = by_look.try_emplace(look, scenes.size());
    if (is_new) scenes.push_back(std::move(scene));
    scenes[known->second].entries.push_back(entry);
  }
  return scenes;
}

Image grey_image(cv::Size size) { return Image::from_rgb(cv::Mat3b(size, cv::Vec3b::all(stand_in_level))); }

Panels draw_panels(const Scene& scene, const Sample& sample, int side) {
  const cv::Size size = sample.ref.size();
  const double scale = static_cast<double>(side) / std::max(size.width, size.height);
  const cv::Size small(std::max(1, cvRound(size.width * scale)), std::max(1, cvRound(size.height * scale)));
  const Image first =
      scene.view.against == Against::ref ? sample.ref : sample.target.content.value_or(grey_image(size));
  Panels panels{.ref = photograph(first, small), .edited = photograph(sample.edited, small)};
  panels.difference = faded(panels.ref);
  if (scene.has_masks()) {
    draw_masks(scene, size, panels);
  } else if (is_stand_in(first) || is_stand_in(sample.edited)) {
    panels.difference.setTo(cv::Scalar::all(stand_in_level));
  } else {
    draw_pixel_differences(first, sample.edited, panels.difference);
    hatch_outside_scope(sample, scene.view, panels.difference);
  }

  std::vector<Box> boxes;
  for (const Scene::Object& object : scene.objects) {
    boxes.push_back(object.box);
    if (object.crop) draw_dashed(object.crop->rescaled(size, small).pixels(small), panels.difference);
  }
  draw_boxes(boxes, scene, size, panels.ref);
  draw_boxes(scene.edited_boxes.empty() ? boxes : scene.edited_boxes, scene, size, panels.edited);
  draw_boxes(boxes, scene, size, panels.difference);
  return panels;
}

cv::Mat3b draw_strip(const Scene& scene, const Panels& panels, const std::string& title) {
  constexpr int gap = 12;
  constexpr int line = 34;
  constexpr int narrowest = 380;  // For the legend.
  const int column = std::max(panels.ref.cols, narrowest) + gap;
  cv::Mat3b strip(panels.ref.rows + 2 * line, 3 * column + gap, paper);
  int left = gap;
  for (const cv::Mat3b& panel : {panels.ref, panels.edited, panels.difference})
    panel.copyTo(strip({{std::exchange(left, left + column), line}, panel.size()}));

  const int foot = strip.rows - gap;
  write(strip, title, {gap, line - gap});
  write(strip, scene.view.against == Against::target ? "target" : "reference", {gap, foot});
  write(strip, "edit", {gap + column, foot});
  using Legend = std::vector<std::pair<cv::Vec3b, std::string>>;
  const Legend of_masks{{ref_colour, "lost"}, {edited_colour, "gained"}, {both_colour, "kept"}};
  cv::Point place(gap + 2 * column, foot);
  for (const auto& [colour, meaning] :
       scene.has_masks() ? of_masks : Legend{{pixels_colour, "changed pixels in scope"}}) {
    cv::rectangle(strip, {place - cv::Point(0, 12), cv::Size(13, 13)}, colour, cv::FILLED);
    place = write(strip, meaning, place + cv::Point(18, 0));
  }
  return strip;
}

std::string encode_picture(const cv::Mat3b& picture, const std::string& suffix) {
  const std::vector<int> options =
      suffix == ".webp" ? std::vector<int>{cv::IMWRITE_WEBP_QUALITY, 80} : std::vector<int>();
  std::vector<uchar> bytes;
  if (!cv::imencode(suffix, picture, bytes, options)) throw Error("OpenCV could not make a {} file", suffix);
  return {bytes.begin(), bytes.end()};
}

}  // namespace editgauge
