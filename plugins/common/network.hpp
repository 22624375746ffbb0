#pragma once

#include <cstdint>
#include <editgauge/context.hpp>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

namespace editgauge {

struct Tensor {
  std::string name;
  std::vector<std::int64_t> shape;  ///< as a network declares it, -1 where any length will do
  std::vector<float> values{};
};

/// A network that a file describes in full, as an ONNX file does.
class Network : public Model {
 public:
  static constexpr std::string_view interface_name = "network";

  // Without their values. There is at least one of each.
  [[nodiscard]] virtual const std::vector<Tensor>& inputs() const = 0;
  [[nodiscard]] virtual const std::vector<Tensor>& outputs() const = 0;  ///< those of fp32

  [[nodiscard]] virtual std::vector<Tensor> run(std::span<const Tensor> inputs) const = 0;
};

/// For model_options() that name a file for a Network, or else stand for `usual`.
ModelHandle<Network> request_network(const Options& options, const std::string& usual, Context& context);

/// The size of the network's images, or `otherwise` if it takes any. Throws unless its first input is a batch of
/// images.
cv::Size input_size(const Network& network, cv::Size otherwise);

/// (pixels - mean) / deviation, for each channel.
cv::Mat3f normalised(const cv::Mat& pixels, const cv::Scalar& mean, const cv::Scalar& deviation);

/// Gives each input one image, with its channels first or last as it wants them. A fourth channel gets zeros.
std::vector<Tensor> run_on(const Network& network, const std::vector<cv::Mat3f>& images);

/// An output that is one image, as its channels.
std::vector<cv::Mat1f> maps_of(const Tensor& output);

}  // namespace editgauge
