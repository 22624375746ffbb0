#include "person.hpp"

#include <opencv2/imgproc.hpp>

namespace editgauge::people {

Box about_all_boxes(const Request& request) {
  Box all{HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (const auto* boxes : {&request.boxes, &request.edited_boxes}) {
    for (const Box& box : *boxes) {
      if (!box.defect(request.ref.size()))
        all = {std::min(all.x1, box.x1), std::min(all.y1, box.y1), std::max(all.x2, box.x2), std::max(all.y2, box.y2)};
    }
  }
  return all;
}

Score on_person(const Request& request, const std::string& attribute,
                const std::function<Score(const Image&, const Image&)>& score) {
  for (const Json& findings : request.prepared) {
    if (findings.contains("edit_attributes") &&
        findings.at("edit_attributes").dump().find(attribute) != std::string::npos)
      return Score::not_applicable(fmt::format("the edit should change the {}", attribute));
  }
  const Box all = about_all_boxes(request);
  if (all.pixels(request.ref.size()).empty()) return Score::not_applicable("the boxes cover no pixel");
  return score(part_of(request.ref, all), part_of(request.edited, all));
}

cv::Mat1b segmented(const Network& network, const Image& image, double threshold) {
  cv::Mat pixels;
  cv::resize(image.rgb(), pixels, input_size(network, {256, 256}));
  std::vector<cv::Mat1f> maps = maps_of(run_on(network, {normalised(pixels, {}, cv::Scalar::all(255))}).front());
  for (cv::Mat1f& map : maps) cv::resize(map, map, image.size());
  if (maps.size() == 1) return cv::Mat(maps.front() > threshold);
  cv::Mat1b marked(image.size(), 0);
  for (const cv::Mat1f& map : std::span(maps).subspan(1)) marked.setTo(255, map > maps.front());
  return marked;
}

EDITGAUGE_PLUGIN(plugin) {
  add_face_pipe(plugin);
  add_hair_pipe(plugin);
  add_body_pipe(plugin);
}

}  // namespace editgauge::people
