#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/segmenter.hpp>
#include <opencv2/imgproc.hpp>

namespace editgauge {

Mask upsample_bilinear(const cv::Mat1f& logits, cv::Size size) {
  cv::Mat1f stretched;
  cv::resize(logits, stretched, size, 0, 0, cv::INTER_LINEAR);
  return Mask(stretched > 0);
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

Mask Segmentation::mask(std::size_t candidate) const {
  const Candidate& chosen = candidates.at(candidate);
  if (chosen.mask) return *chosen.mask;
  if (chosen.logits.empty()) throw Error("candidate {} has no mask; raise the prompt's masks_within", candidate);
  return upsample(chosen.logits, image_size);
}

}  // namespace editgauge
