#include "faces.hpp"

#include <complex>
#include <editgauge/error.hpp>
#include <filesystem>
#include <opencv2/imgproc.hpp>

#include "common/models.hpp"

namespace editgauge::people {
namespace {

constexpr const char* yunet =
    "https://huggingface.co/opencv/face_detection_yunet/resolve/main/face_detection_yunet_2023mar.onnx"
    "#yunet-8f2383e4dd3cfbb4.onnx";
constexpr const char* sface =
    "https://huggingface.co/opencv/face_recognition_sface/resolve/main/face_recognition_sface_2021dec.onnx"
    "#sface-0ba9fbfa01b5270c.onnx";

constexpr std::array strides{8, 16, 32};

/// The group's own model, or else the one in InsightFace's folder whose name has one of these starts.
ModelHandle<Network> face_model(const Options& options, const char* group, std::array<const char*, 2> starts,
                                const char* usual, Context& context) {
  if (names_model(options.group(group)) || !options.has("model_root"))
    return request_network(options.group(group), usual, context);
  const auto folder = std::filesystem::path(options.get<std::string>("model_root")) / "models" /
                      options.get<std::string>("face_ana_name");
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator(folder, absent)) {
    const std::string name = file.path().filename();
    if (name.ends_with(".onnx") && (name.starts_with(starts[0]) || name.starts_with(starts[1])))
      return request_network(options.group(group), file.path(), context);
  }
  throw Error("{}: it has no {}*.onnx; put InsightFace's models there, or leave model_root empty for open ones",
              folder.string(), starts[0]);
}

/// YuNet has a class, an objectness, a box and landmarks for each stride, with one anchor a cell. SCRFD has no
/// objectness, and two.
std::vector<Face> candidates_in(const std::vector<Tensor>& outputs, bool is_yunet, cv::Size size) {
  if (outputs.size() != (is_yunet ? 12U : 9U))
    throw FatalError("the face detector is neither YuNet nor SCRFD with landmarks; check its model_path");
  const std::size_t anchors = is_yunet ? 1 : 2;
  std::vector<Face> faces;
  for (std::size_t level = 0; level < strides.size(); ++level) {
    const double stride = strides.at(level);
    const auto columns = static_cast<std::size_t>(size.width / strides.at(level));
    const std::vector<float>& scores = outputs[level].values;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const float score =
          is_yunet
              ? std::sqrt(std::clamp(scores[i], 0.0F, 1.0F) * std::clamp(outputs[3 + level].values.at(i), 0.0F, 1.0F))
              : scores[i];
      if (!std::isgreaterequal(score, is_yunet ? 0.6F : 0.5F)) continue;
      const std::size_t row = i / anchors / columns;
      const cv::Point2d cell(static_cast<double>(i / anchors % columns), static_cast<double>(row));
      const auto pair_at = [&](std::size_t output, std::size_t place) {
        const std::vector<float>& values = outputs[outputs.size() - output + level].values;
        return cv::Point2d(values.at(2 * place), values.at(2 * place + 1));
      };
      const cv::Point2d first = pair_at(6, 2 * i);
      const cv::Point2d second = pair_at(6, 2 * i + 1);
      const cv::Point2d half = cv::Point2d(std::exp(second.x), std::exp(second.y)) / 2;
      const cv::Point2d from = stride * (is_yunet ? cell + first - half : cell - first);
      const cv::Point2d to = stride * (is_yunet ? cell + first + half : cell + second);
      Face& face = faces.emplace_back(Face{{from.x, from.y, to.x, to.y}, score, {}});
      for (std::size_t mark = 0; cv::Point2d& place : face.landmarks)
        place = stride * (cell + pair_at(3, 5 * i + mark++));
    }
  }
  return faces;
}

/// The turn, zoom and shift that bring the landmarks nearest to where both recognisers expect them.
cv::Matx23d alignment_of(const Face& face) {
  using Place = std::complex<double>;
  constexpr std::array<Place, 5> expected{
      {{38.2946, 51.6963}, {73.5318, 51.5014}, {56.0252, 71.7366}, {41.5493, 92.3655}, {70.7299, 92.2041}}};
  Place from;
  Place to;
  for (std::size_t i = 0; const cv::Point2d& place : face.landmarks) {
    from += Place(place.x, place.y) / 5.0;
    to += expected.at(i++) / 5.0;
  }
  Place products;
  double squares = 1e-12;
  for (std::size_t i = 0; const cv::Point2d& place : face.landmarks) {
    products += std::conj(Place(place.x, place.y) - from) * (expected.at(i++) - to);
    squares += std::norm(Place(place.x, place.y) - from);
  }
  const Place turn = products / squares;
  const Place shift = to - turn * from;
  return {turn.real(), -turn.imag(), shift.real(), turn.imag(), turn.real(), shift.imag()};
}

}  // namespace

std::vector<Option> face_options() {
  using enum OptionType;
  return {{.name = "detector",
           .type = group,
           .help = "finds faces",
           .members = model_options_for("YuNet or SCRFD as an ONNX file", "OpenCV's YuNet")},
          {.name = "model_root",
           .type = path,
           .help = "InsightFace's folder, to take its models",
           .affects_results = false},
          {"face_ana_name", text, "their folder below MODEL_ROOT/models", "buffalo_l"},
          {"detection_size",
           numbers,
           "the width and height at which faces are looked for, if the detector takes any",
           {640, 640},
           false,
           {32, 4096}}};
}

FaceFinder::FaceFinder(const Options& options, Context& context)
    : network_(face_model(options, "detector", {"det_", "scrfd"}, yunet, context)) {
  const auto sides = options.get<std::vector<int>>("detection_size");
  if (sides.size() != 2 || sides[0] % 32 != 0 || sides[1] % 32 != 0)
    throw Error("detection_size must be two multiples of 32, such as [640, 640]");
  size_ = {sides[0], sides[1]};
}

std::vector<Face> FaceFinder::operator()(const Image& image) const {
  const cv::Size size = input_size(*network_, size_);
  const double tallness = 1 / image.size().aspectRatio();
  const cv::Size shown = tallness > 1 / size.aspectRatio()
                             ? cv::Size(std::max(1, static_cast<int>(size.height / tallness)), size.height)
                             : cv::Size(size.width, std::max(1, static_cast<int>(size.width * tallness)));
  cv::Mat3b pixels(size, cv::Vec3b());
  cv::resize(image.rgb(), pixels(cv::Rect({}, shown)), shown);
  const bool is_yunet = network_->outputs().front().name == "cls_8";
  if (is_yunet) cv::cvtColor(pixels, pixels, cv::COLOR_RGB2BGR);
  const cv::Mat3f input =
      is_yunet ? cv::Mat3f(pixels) : normalised(pixels, cv::Scalar::all(127.5), cv::Scalar::all(128));
  std::vector<Face> candidates = candidates_in(run_on(*network_, {input}), is_yunet, size);
  std::ranges::stable_sort(candidates, std::greater(), &Face::score);

  const double zoom = 1.0 * image.size().height / shown.height;
  std::vector<Face> faces;
  for (Face& face : candidates) {
    face.box = {face.box.x1 * zoom, face.box.y1 * zoom, face.box.x2 * zoom, face.box.y2 * zoom};
    for (cv::Point2d& place : face.landmarks) place *= zoom;
    if (std::ranges::none_of(faces, [&](const Face& surer) { return iou(surer.box, face.box) > 0.4; }))
      faces.push_back(face);
  }
  return faces;
}

FaceRecogniser::FaceRecogniser(const Options& options, Context& context)
    : network_(face_model(options, "recogniser", {"w600k", "glintr"}, sface, context)) {}

cv::Mat1f FaceRecogniser::operator()(const Image& image, const Face& face) const {
  cv::Mat pixels;
  cv::warpAffine(image.rgb(), pixels, alignment_of(face), {112, 112});
  // SFace gives 128 numbers, and scales its pixels itself.
  const bool is_sface = network_->outputs().front().shape.back() == 128;
  const cv::Mat3f input =
      is_sface ? cv::Mat3f(pixels) : normalised(pixels, cv::Scalar::all(127.5), cv::Scalar::all(127.5));
  return cv::Mat(run_on(*network_, {input}).front().values, true);
}

}  // namespace editgauge::people
