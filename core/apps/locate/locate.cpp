#include "locate/locate.hpp"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "config/bind.hpp"
#include "support/unicode.hpp"

namespace editgauge {

Options locator_options_in(const Pipeline& pipeline) {
  for (const PreparationStep& step : pipeline.preparers()) {
    if (step.options.json().contains("detector") && step.options.json().contains("sam")) return step.options;
  }
  Json options = bind_options(locator_options(), "locate", nullptr).json();
  for (const Entry& entry : pipeline.entries() | std::views::reverse) {
    if (entry.pipe_options.json().contains("detector")) options["detector"] = entry.pipe_options.json().at("detector");
    for (const auto& model : entry.instance->models()) {
      if (model->interface() == Segmenter::interface_name) options["sam"] = model->options().json();
    }
  }
  return Options(options);
}

cv::Mat3b draw_located(const Image& image, std::span<const std::string> phrases,
                       std::span<const std::vector<ScoredBox>> found) {
  // Okabe and Ito's, as blue, green and red.
  const std::array<cv::Scalar, 5> colours{{{178, 114, 0}, {0, 94, 213}, {115, 158, 0}, {167, 121, 204}, {0, 159, 230}}};
  const cv::Scalar white = cv::Scalar::all(255);
  const double scale = std::max(1.0, std::max(image.size().width, image.size().height) / 800.0);
  const int stroke = cvRound(scale);
  cv::Mat3b picture;
  cv::cvtColor(image.rgb(), picture, cv::COLOR_RGB2BGR);
  for (std::size_t phrase = 0; phrase < phrases.size(); ++phrase) {
    const cv::Scalar& colour = colours.at(phrase % colours.size());
    for (const auto& [box, score] : found[phrase]) {
      const cv::Rect frame = box.pixels(image.size());
      const std::string label = fmt::format(
          "{} {:.2f}", is_ascii(phrases[phrase]) ? phrases[phrase] : fmt::format("text {}", phrase + 1), score);
      const cv::Size tab =
          cv::getTextSize(label, cv::FONT_HERSHEY_SIMPLEX, scale / 2, stroke, nullptr) + cv::Size(6, 10) * stroke;
      const cv::Point corner(std::max(0, std::min(frame.x, picture.cols - tab.width)),
                             std::max(0, frame.y - tab.height));
      cv::rectangle(picture, frame, white, 4 * stroke);
      cv::rectangle(picture, frame, colour, 2 * stroke);
      cv::rectangle(picture, {corner, tab}, colour, cv::FILLED);
      cv::putText(picture, label, corner + cv::Point(3 * stroke, tab.height - 6 * stroke), cv::FONT_HERSHEY_SIMPLEX,
                  scale / 2, white, stroke, cv::LINE_AA);
    }
  }
  return picture;
}

}  // namespace editgauge
