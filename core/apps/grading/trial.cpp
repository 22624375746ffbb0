#include "grading/trial.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <editgauge/error.hpp>
#include <opencv2/core.hpp>

#include "grading/boundaries.hpp"
#include "grading/clicks.hpp"
#include "image/decode.hpp"
#include "support/hash.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge::grading {

Image read_image_of(const TruthImage& truth) {
  const DecodedImage decoded = decode_image(ImageFile(truth.file, truth.name), truth.decoding);
  const cv::Size size = decoded.image.size();
  if (size == truth.size) return decoded.image;
  throw Error("{}: it has {}x{} pixels{}, and the truth is for {}x{}; give the image that was outlined", truth.name,
              size.width, size.height, decoded.exif_rotated ? " once it is turned as its EXIF says" : "",
              truth.size.width, truth.size.height);
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Trial::Trial(const TruthImage& source, const SamSegmentationMixin& segmenter, const Settings& wanted)
    : truth(source), settings(wanted), image(read_image_of(source)), grades{.truth = &source}, segmenter_(segmenter) {
  for (const Annotation& annotation : truth.annotations) {
    try {
      masks_.emplace_back(annotation.mask(truth.size));
    } catch (const Error& fault) {
      throw Error("{}: annotation {}: {}; encode it again", truth.name, to_text(annotation.id), fault.what());
    }
  }
  if (truth.boundaries) {
    for (const std::filesystem::path& file : *truth.boundaries) boundaries.push_back(read_boundaries(file, truth.size));
  }
  sample_objects();
}

// A hash, so that a draw depends neither on the other objects nor on the standard library.
std::uint64_t Trial::lot_of(const Annotation& annotation, std::string_view purpose) const {
  const std::string hash = sha256(to_text({settings.seed, truth.id, annotation.id, purpose}));
  return std::stoull(hash.substr(0, 16), nullptr, 16);
}

void Trial::sample_objects() {
  std::vector<std::pair<std::uint64_t, const Annotation*>> drawn;
  for (const Annotation& annotation : truth.annotations) {
    if (!annotation.is_crowd && mask_of(annotation).area() >= std::max<std::int64_t>(settings.min_area, 1))
      drawn.emplace_back(lot_of(annotation, "sample"), &annotation);
  }
  std::ranges::sort(drawn);
  drawn.resize(std::min(drawn.size(), settings.per_image));
  std::ranges::sort(drawn, {}, [](const auto& lot) { return lot.second; });

  for (const auto& [lot, annotation] : drawn) {
    const Patch& mask = mask_of(*annotation);
    ObjectGrades& object = grades.objects.emplace_back(
        ObjectGrades{annotation, mask.area(), deepest_pixel(mask).pixel, box_of(*annotation)});
    if (!settings.random_click) continue;
    std::vector<cv::Point> pixels;
    cv::findNonZero(mask.pixels(), pixels);
    object.click = mask.bounds().tl() + pixels[lot_of(*annotation, "click") % pixels.size()];
  }
}

std::vector<Segmentation> Trial::ask(std::span<const Prompt> prompts) {
  Effort& effort = grades.effort;
  std::vector<Segmentation> answers;
  try {
    effort.prompt_seconds += seconds_of([&] { answers = segmenter_.segment(image, prompts); });
  } catch (...) {
    answers.assign(prompts.size(), {.failure = "the segmenter threw: " + describe_current_exception()});
  }
  effort.prompts += answers.size();
  for (const Segmentation& answer : answers) {
    if (!answer.failure.empty() && effort.unanswered++ == 0) effort.first_failure = answer.failure;
  }
  return answers;
}

const Patch& Trial::mask_of(const Annotation& annotation) const {
  return masks_.at(static_cast<std::size_t>(&annotation - truth.annotations.data()));
}

Box Trial::box_of(const Annotation& annotation) const {
  const cv::Rect2d bounds = mask_of(annotation).bounds();
  const Box tight{bounds.x, bounds.y, bounds.br().x, bounds.br().y};
  if (!annotation.box || annotation.box->defect(truth.size)) return tight;
  // One that is far from the mask's is in another convention, such as two corners.
  const auto [x1, y1, x2, y2] = *annotation.box;
  const double off =
      std::max({std::abs(x1 - tight.x1), std::abs(y1 - tight.y1), std::abs(x2 - tight.x2), std::abs(y2 - tight.y2)});
  return off > 2 + std::max(bounds.width, bounds.height) / 4 ? tight : *annotation.box;
}

Mask Trial::best_mask(const Segmentation& answer) const {
  return answer ? answer.best_mask() : Mask(cv::Mat1b(truth.size, 0));
}

std::vector<Target> Trial::targets() const {
  std::vector<Target> targets;
  for (const Annotation& annotation : truth.annotations)
    targets.push_back({annotation.category, annotation.area.value_or(mask_of(annotation).area()), annotation.is_crowd});
  return targets;
}

Guess Trial::guess(const Patch& found, std::int64_t category, double score) const {
  Guess guess{category, static_cast<double>(found.area()), score};
  for (const Annotation& annotation : truth.annotations)
    guess.overlaps.push_back((annotation.is_crowd ? share_within : overlap)(found, mask_of(annotation)));
  return guess;
}

void Trial::save(std::string_view protocol, const Guess& guess, const EncodedMask& mask) {
  saved_masks.push_back({{"protocol", protocol},
                         {"image_id", truth.id},
                         {"category_id", guess.category},
                         {"score", guess.score},
                         {"segmentation", {{"size", {mask.size.height, mask.size.width}}, {"counts", mask.counts}}}});
}

}  // namespace editgauge::grading
