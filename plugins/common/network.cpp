#include "common/network.hpp"

#include <fmt/ranges.h>

#include <editgauge/error.hpp>

#include "common/models.hpp"

namespace editgauge {
namespace {

bool has_channels_last(const std::vector<std::int64_t>& shape) {
  const auto could_be_channels = [](std::int64_t length) { return length >= 1 && length <= 4; };
  return could_be_channels(shape.at(3)) && !could_be_channels(shape.at(1));
}

Tensor as_input(const Tensor& wanted, const cv::Mat3f& image) {
  const bool is_last = has_channels_last(wanted.shape);
  std::vector<cv::Mat> planes;
  cv::split(image, planes);
  if (wanted.shape[is_last ? 3 : 1] == 4) planes.emplace_back(cv::Mat::zeros(image.size(), CV_32F));
  cv::Mat all;
  is_last ? cv::merge(planes, all) : cv::vconcat(planes, all);
  const std::int64_t channels = std::ssize(planes);
  return {wanted.name,
          is_last ? std::vector<std::int64_t>{1, image.rows, image.cols, channels}
                  : std::vector<std::int64_t>{1, channels, image.rows, image.cols},
          std::vector<float>(all.reshape(1, 1))};
}

}  // namespace

ModelHandle<Network> request_network(const Options& options, const std::string& usual, Context& context) {
  Json values = (usual.empty() ? options : or_model(options, usual)).json();
  // So that a checkpoint gets this back end's advice.
  if (values.at("backend").is_null() && !values.at("model_path").is_null()) values["backend"] = "onnx";
  return context.model<Network>(Options(values));
}

cv::Size input_size(const Network& network, cv::Size otherwise) {
  for (const Tensor& input : network.inputs()) {
    if (input.shape.size() != 4)
      throw Error("its input '{}' has the shape [{}], which is no batch of images; check model_path", input.name,
                  fmt::join(input.shape, ", "));
    if (input.shape[0] > 1)
      throw Error("the network takes {} images at once; export it for a batch of 1", input.shape[0]);
  }
  const std::vector<std::int64_t>& shape = network.inputs().at(0).shape;
  const std::size_t rows = has_channels_last(shape) ? 1 : 2;
  return shape[rows] > 0 && shape[rows + 1] > 0
             ? cv::Size(static_cast<int>(shape[rows + 1]), static_cast<int>(shape[rows]))
             : otherwise;
}

cv::Mat3f normalised(const cv::Mat& pixels, const cv::Scalar& mean, const cv::Scalar& deviation) {
  cv::Mat values;
  pixels.convertTo(values, CV_32F);
  cv::subtract(values, mean, values);
  cv::divide(values, deviation, values);
  return values;
}

std::vector<Tensor> run_on(const Network& network, const std::vector<cv::Mat3f>& images) {
  if (images.size() != network.inputs().size())
    throw Error("the network has {} inputs, where {} are needed; check model_path", network.inputs().size(),
                images.size());
  std::vector<Tensor> inputs;
  for (const cv::Mat3f& image : images) inputs.push_back(as_input(network.inputs()[inputs.size()], image));
  return network.run(inputs);
}

std::vector<cv::Mat1f> maps_of(const Tensor& output) {
  std::vector<std::int64_t> shape = output.shape;
  if (shape.size() == 3) shape.insert(shape.begin(), 1);
  if (shape.size() != 4 || shape[0] != 1 || output.values.empty())
    throw Error("its output '{}' has the shape [{}], which is no image; check model_path", output.name,
                fmt::join(output.shape, ", "));
  const std::vector<int> lengths(shape.begin(), shape.end());
  const cv::Mat values(output.values, true);
  std::vector<cv::Mat1f> maps;
  if (has_channels_last(shape)) {
    cv::split(values.reshape(lengths[3], lengths[1]), maps);
  } else {
    for (int i = 0; i < lengths[1]; ++i) maps.emplace_back(values.reshape(1, lengths[1]).row(i).reshape(1, lengths[2]));
  }
  return maps;
}

}  // namespace editgauge
