#include <opencv2/imgproc.hpp>

#include "common/models.hpp"
#include "common/text.hpp"
#include "person.hpp"

namespace editgauge::people {
namespace {

class HairPipe final : public Pipe {
 public:
  HairPipe(const Options& options, Context& context) : network_(request_network(options, "", context)) {}

  [[nodiscard]] Score score(const Request& request) const override {
    return on_person(request, "Hair Appearance", [&](const Image& ref, const Image& edited) -> Score {
      const std::optional<double> before = detail_of(ref);
      const std::optional<double> after = detail_of(edited);
      if (!before || !after)
        return Score::not_applicable(fmt::format("found no hair in the {}'s boxes", before ? "edit" : "reference"));
      return std::abs(*before - *after) / (*before + *after + 1e-6);
    });
  }

 private:
  [[nodiscard]] std::optional<double> detail_of(const Image& image) const {
    const cv::Mat1b hair = segmented(*network_, image, 0.5);
    if (cv::countNonZero(hair) == 0) return std::nullopt;
    cv::Mat grey;
    cv::Mat x;
    cv::Mat y;
    cv::cvtColor(image.rgb(), grey, cv::COLOR_RGB2GRAY);
    cv::Sobel(grey, x, CV_32F, 1, 0);
    cv::Sobel(grey, y, CV_32F, 0, 1);
    cv::magnitude(x, y, x);
    return cv::mean(x, hair)[0];
  }

  ModelHandle<Network> network_;
};

}  // namespace

void add_hair_pipe(Plugin& plugin) {
  plugin.add_pipe<HairPipe>(reading_no_text(
      {.key = "hair-consistency-pipe",
       .help = "Tells whether the hair within the boxes has kept its detail.",
       .options = model_options_for("a hair segmenter as an ONNX file, such as an export of MediaPipe's", ""),
       .metrics = {{.name = "hair_high_frequency_diff",
                    .help = "the difference of the hair's mean Sobel magnitudes, over their sum",
                    .direction = Direction::lower,
                    .range = {0, 1},
                    .needs_boxes = true}}}));
}

}  // namespace editgauge::people
