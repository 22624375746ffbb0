// GrabCut (Rother, Kolmogorov and Blake, 2004) as a segmenter: a baseline that needs no weights.
#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/plugin.hpp>
#include <editgauge/segmenter.hpp>
#include <opencv2/imgproc.hpp>

namespace editgauge {
namespace {

constexpr int longest_side = 384;  // Its time grows faster than the pixels do.
constexpr int iterations = 5;

struct SmallImage final : Embedding {
  [[nodiscard]] std::size_t bytes() const override { return pixels.total() * pixels.elemSize(); }

  cv::Mat3b pixels;
  cv::Size full_size;
};

/// What the prompt says of each pixel, on the image with its border. Without a box, the object is guessed to lie around
/// the clicks that are on it.
cv::Mat1b first_labels(const SmallImage& image, const Prompt& prompt) {
  const cv::Size size = image.pixels.size();
  const int side = std::max(size.width, size.height);
  cv::Mat1b labels(size + cv::Size(2, 2), cv::GC_BGD);
  cv::Mat1b inside = labels(cv::Rect({1, 1}, size));
  const auto mark = [&](const Click& click, int radius, cv::GrabCutClasses label) {
    const cv::Point centre(cvFloor(click.point.x * size.width / image.full_size.width),
                           cvFloor(click.point.y * size.height / image.full_size.height));
    cv::circle(inside, centre, radius, label, cv::FILLED);
  };
  if (prompt.box) {
    inside(prompt.box->rescaled(image.full_size, size).pixels(size)).setTo(cv::GC_PR_FGD);
  } else {
    inside.setTo(cv::GC_PR_BGD);
    for (const Click& click : prompt.clicks) {
      if (click.positive) mark(click, side / 16, cv::GC_PR_FGD);
    }
  }
  for (const Click& click : prompt.clicks) mark(click, 2, click.positive ? cv::GC_FGD : cv::GC_BGD);
  return labels;
}

/// The parts of `object` that hold a pixel of `clicked`.
cv::Mat1b clicked_parts(cv::Mat1b object, const cv::Mat1b& clicked) {
  std::vector<cv::Point> seeds;
  cv::findNonZero(clicked, seeds);
  for (const cv::Point seed : seeds) {
    if (object(seed) != 1) cv::floodFill(object, seed, 1);
  }
  return cv::Mat(object == 1);
}

Segmentation cut(const SmallImage& image, const Prompt& prompt) {
  // With a border of background, or a box around the whole image would leave none to learn from.
  cv::Mat3b pixels;
  cv::copyMakeBorder(image.pixels, pixels, 1, 1, 1, 1, cv::BORDER_REPLICATE);
  cv::Mat1b labels = first_labels(image, prompt);
  const auto object = [&] { return cv::Mat((labels == cv::GC_FGD) | (labels == cv::GC_PR_FGD)); };
  if (cv::countNonZero(object()) == 0)
    return {.failure = prompt.box ? "the box is too small for GrabCut" : "GrabCut needs a click on the object"};

  cv::Mat background;
  cv::Mat foreground;
  cv::setRNGSeed(1);  // Of this thread. The colour models start from random centres.
  cv::grabCut(pixels, labels, {}, background, foreground, iterations, cv::GC_INIT_WITH_MASK);
  const cv::Mat1b found = prompt.box ? cv::Mat1b(object()) : clicked_parts(object(), cv::Mat(labels == cv::GC_FGD));
  cv::Mat1f logits(image.pixels.size(), -1);
  logits.setTo(1, found(cv::Rect({1, 1}, logits.size())));
  return {.candidates = {{.score = 1, .logits = logits}}};
}

struct GrabCut final : Segmenter {
  [[nodiscard]] SegmenterAbilities abilities() const override { return {.boxes = true, .clicks = true}; }

  [[nodiscard]] std::shared_ptr<const Embedding> encode(const Image& image) const override {
    const auto small = std::make_shared<SmallImage>();
    const cv::Size size = small->full_size = image.size();
    const double scale = std::min(1.0, 1.0 * longest_side / std::max(size.width, size.height));
    cv::resize(image.rgb(), small->pixels, {cvCeil(size.width * scale), cvCeil(size.height * scale)}, 0, 0,
               cv::INTER_AREA);
    return small;
  }

  [[nodiscard]] std::vector<Segmentation> segment(const Embedding& image,
                                                  std::span<const Prompt> prompts) const override {
    std::vector<Segmentation> answers;
    for (const Prompt& prompt : prompts) answers.push_back(cut(dynamic_cast<const SmallImage&>(image), prompt));
    return answers;
  }
};

struct GrabCutBackend final : Backend {
  [[nodiscard]] ModelPlan plan(const ModelRequest& request) const override {
    if (request.checkpoint) throw Error("grabcut takes no weights; leave out model_path");
    return {.architecture = "grabcut", .images_at_once = request.threads};
  }

  [[nodiscard]] std::unique_ptr<Model> load(const ModelRequest& /*request*/) const override {
    return std::make_unique<GrabCut>();
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) { plugin.add_backend<Segmenter>("grabcut", std::make_unique<GrabCutBackend>()); }

}  // namespace editgauge
