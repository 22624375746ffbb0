#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/segmenter.hpp>
#include <opencv2/imgproc.hpp>

namespace editgauge {

cv::Mat1f stretch_bilinear(const cv::Mat1f& logits, cv::Size size) {
  cv::Mat1f stretched;
  cv::resize(logits, stretched, size, 0, 0, cv::INTER_LINEAR);
  return stretched;
}

double stability(const cv::Mat1f& logits) {
  return 1.0 * cv::countNonZero(logits > 1) / std::max(cv::countNonZero(logits > -1), 1);
}

std::size_t Segmentation::best() const {
  if (candidates.empty()) throw Error("there is no mask to choose: {}", failure);
  return static_cast<std::size_t>(std::ranges::max_element(candidates, {}, &Candidate::score) - candidates.begin());
}

std::vector<float> Segmentation::scores() const {
  std::vector<float> scores(candidates.size());
  std::ranges::transform(candidates, scores.begin(), &Candidate::score);
  return scores;
}

cv::Mat1f Segmentation::full_logits(std::size_t candidate) const {
  const cv::Mat1f& logits = candidates.at(candidate).logits;
  if (logits.empty()) throw Error("candidate {} was left out; raise the prompt's masks_within, or unset it", candidate);
  return stretch(logits, image_size);
}

Mask Segmentation::mask(std::size_t candidate) const {
  const std::optional<Mask>& finished = candidates.at(candidate).mask;
  return finished ? *finished : Mask(full_logits(candidate) > 0);
}

}  // namespace editgauge
