#include <fmt/ranges.h>

#include <editgauge/plugin.hpp>
#include <opencv2/imgproc.hpp>

#include "common/middle.hpp"
#include "common/models.hpp"
#include "common/network.hpp"
#include "common/text.hpp"

namespace editgauge::onnx {
namespace {

cv::Scalar colour_of(const Options& options, const char* name) {
  const auto values = options.get<std::vector<double>>(name);
  if (values.size() != 3) throw Error("{} must be three numbers, one for each channel", name);
  return cv::Scalar(values[0], values[1], values[2]) * 255;
}

class OnnxPipe final : public Pipe {
 public:
  OnnxPipe(const Options& options, Context& context)
      : options_(options),
        network_(request_network(options, "", context)),
        mean_(colour_of(options, "mean")),
        deviation_(colour_of(options, "std")) {
    if (options.has("size") && options.json().at("size").size() != 2)
      throw Error("size must be a width and a height, such as [224, 224]");
  }

  void check_models() const override {
    std::ignore = output_for(std::vector(network_->inputs().size(), Image::from_rgb(cv::Mat3b(224, 224, cv::Vec3b()))));
  }

  [[nodiscard]] Score score(const Request& request) const override {
    if (request.metric == "score") {
      return number_in(network_->inputs().size() == 1 ? output_for({edit_as_saved(request)})
                                                      : output_for({request.ref, request.edited}));
    }
    const cv::Mat1f before = output_for({request.ref});
    const cv::Mat1f after = output_for({request.edited});
    if (request.metric == "score_change") return number_in(after) - number_in(before);
    if (request.metric == "cosine" && before.rows == 1)
      throw FatalError("the network gives one number; use the metric score");
    return request.metric == "cosine" ? cosine(before, after) : cv::norm(before, after);
  }

 private:
  [[nodiscard]] cv::Mat3f prepared(const Image& image) const {
    const auto asked = options_.get_or<std::vector<int>>("size", {image.size().width, image.size().height});
    const cv::Size size = input_size(*network_, {asked[0], asked[1]});
    if (options_.has("size") && size != cv::Size(asked[0], asked[1]))
      throw Error("the network takes {}x{} pixels; remove size", size.width, size.height);
    const Filter filter = options_.get<std::string>("filter") == "bicubic" ? Filter::bicubic : Filter::bilinear;
    const int shorter = options_.get_or("shorter_side", 0);
    if (shorter > 0 && (size.width != size.height || shorter < size.width))
      throw Error("shorter_side needs a square size that is no larger");
    cv::Mat pixels =
        (shorter > 0 ? middle_of(image, size.width, shorter, filter) : image.resized(size, filter)).rgb().clone();
    if (options_.get<std::string>("channels") == "bgr") cv::cvtColor(pixels, pixels, cv::COLOR_RGB2BGR);
    return normalised(pixels, mean_, deviation_);
  }

  [[nodiscard]] cv::Mat1f output_for(const std::vector<Image>& images) const {
    std::vector<cv::Mat3f> inputs;
    for (const Image& image : images) inputs.push_back(prepared(image));
    std::vector<std::string> names;
    const std::vector<Tensor> outputs = run_on(*network_, inputs);
    for (const Tensor& output : outputs) {
      if (options_.has("output") ? options_.get<std::string>("output") == output.name : outputs.size() == 1)
        return cv::Mat(output.values, true);
      names.push_back(output.name);
    }
    throw Error("set init_config.output to one of the network's outputs: {}", fmt::join(names, ", "));
  }

  [[nodiscard]] double number_in(const cv::Mat1f& output) const {
    const int index = options_.get_or("index", 0);
    if (options_.has("index") ? index >= output.rows : output.rows != 1)
      throw FatalError("the network gives {} numbers; set init_config.index to the place of the score, from 0",
                       output.rows);
    return output(index);
  }

  Options options_;
  ModelHandle<Network> network_;
  cv::Scalar mean_;
  cv::Scalar deviation_;
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  using enum OptionType;
  std::vector<Option> options = model_options_for("an ONNX file, a folder or a Hub id with model.onnx, or a URL", "");
  options.insert(options.end(),
                 {{.name = "size",
                   .type = numbers,
                   .help = "the width and height to resize to (the network's, or else the image's, if unset)",
                   .range = {1, 16384}},
                  {.name = "shorter_side",
                   .type = integer,
                   .help = "resize to this and cut out the middle, in place of stretching",
                   .range = {1, 16384}},
                  {.name = "filter",
                   .help = "Pillow's filter for resizing",
                   .default_value = "bicubic",
                   .choices = {"bicubic", "bilinear"}},
                  {.name = "channels", .help = "their order", .default_value = "rgb", .choices = {"rgb", "bgr"}},
                  {"mean", numbers, "is taken from the pixels, which are from 0 to 1", {0, 0, 0}, false, {0, 1}},
                  {"std", numbers, "then divides them", {1, 1, 1}, false, {.lowest = 1e-6}},
                  {.name = "output", .help = "the output to use, if the network has several"},
                  {.name = "index",
                   .type = integer,
                   .help = "the score's place in that output, if it has several numbers",
                   .range = {.lowest = 0}}});
  plugin.add_pipe<OnnxPipe>(reading_no_text(
      {.key = "onnx-pipe",
       .help = "Turns an image embedder or scorer in an ONNX file into a metric.",
       .options = options,
       .metrics = {{.name = "cosine", .help = "between the outputs for the two images", .range = {-1, 1}},
                   {.name = "distance",
                    .help = "the Euclidean one between them",
                    .direction = Direction::lower,
                    .range = {.lowest = 0}},
                   {.name = "score",
                    .help = "the output for the edit. A network with two inputs gets the reference, and then the edit"},
                   {.name = "score_change", .help = "the edit's output less the reference's"}}}));
}

}  // namespace editgauge::onnx
