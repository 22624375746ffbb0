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

Segmentation cut(const SmallImage& image, const Box& box) {
  // With a border of background, or a box around the whole image would leave none to learn from.
  cv::Mat3b pixels;
  cv::copyMakeBorder(image.pixels, pixels, 1, 1, 1, 1, cv::BORDER_REPLICATE);
  const cv::Size size = image.pixels.size();
  const cv::Rect inside = box.rescaled(image.full_size, size).pixels(size) + cv::Point(1, 1);
  if (inside.empty()) return {.failure = "the box is too small for GrabCut"};

  cv::Mat labels;
  cv::Mat background;
  cv::Mat foreground;
  cv::setRNGSeed(1);  // Of this thread. The colour models start from random centres.
  cv::grabCut(pixels, labels, inside, background, foreground, iterations, cv::GC_INIT_WITH_RECT);
  cv::Mat1f logits(size, -1);
  logits.setTo(1, labels(cv::Rect({1, 1}, size)) == cv::GC_PR_FGD);
  return {.candidates = {{.score = 1, .logits = logits}}};
}

struct GrabCut final : Segmenter {
  [[nodiscard]] SegmenterAbilities abilities() const override { return {.boxes = true}; }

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
    for (const Prompt& prompt : prompts)
      answers.push_back(cut(dynamic_cast<const SmallImage&>(image), prompt.box.value()));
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
