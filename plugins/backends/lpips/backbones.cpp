#include "lpips/backbones.hpp"

#include <ATen/ops/_convolution.h>
#include <ATen/ops/max_pool2d.h>

#include "aten/pixels.hpp"

namespace editgauge::lpips {
namespace {

using enum Layer::Kind;

constexpr Layer compare{level};

/// It gives `channels` the number of its outputs.
auto rectified_convolution(const aten::Weights& weights, std::int64_t& channels, std::int64_t side, std::int64_t stride,
                           std::int64_t padding) {
  const at::Tensor kernel =
      weights.get("weight", {aten::any_length, channels, side, side}).contiguous(at::MemoryFormat::ChannelsLast);
  channels = kernel.size(0);
  return [=, bias = weights.get("bias", {channels})](const at::Tensor& map) {
    // at::conv2d would let cuDNN round fp32 to TF32, which the last argument forbids.
    return at::_convolution(map, kernel, bias, {stride, stride}, {padding, padding}, {1, 1}, false, {0, 0}, 1, false,
                            false, true, false)
        .relu_();
  };
}

auto fire_module(const aten::Weights& weights, std::int64_t& channels) {
  const auto squeeze = rectified_convolution(weights / "squeeze", channels, 1, 1, 0);
  std::int64_t others = channels;
  const auto narrow = rectified_convolution(weights / "expand1x1", channels, 1, 1, 0);
  const auto wide = rectified_convolution(weights / "expand3x3", others, 3, 1, 1);
  channels += others;
  return [=](const at::Tensor& map) {
    const at::Tensor squeezed = squeeze(map);
    return at::cat({narrow(squeezed), wide(squeezed)}, 1);
  };
}

/// The mean over the places of the weighted squared difference between unit vectors. It goes by rows, since a copy of
/// VGG's first level takes 256 bytes a pixel.
at::Tensor level_distance(const at::Tensor& first, const at::Tensor& second, const at::Tensor& weights) {
  const auto by_place = [](const at::Tensor& map) { return map.permute({0, 2, 3, 1}).flatten(0, 2); };
  const auto unit = [](const at::Tensor& part) {
    const at::Tensor exact = part.to(at::kFloat);
    return exact / (exact.norm(2, 1, true) + 1e-10);
  };
  const std::int64_t rows = first.is_cpu() ? 2048 : 1 << 20;
  const aten::Tensors others = by_place(second).split(rows);
  aten::Tensors sums;
  for (const at::Tensor& part : by_place(first).split(rows))
    sums.push_back(unit(part).sub_(unit(others[sums.size()])).square_().mul_(weights).sum(1).sum(at::kDouble));
  return at::stack(sums).sum() / (first.size(2) * first.size(3));
}

}  // namespace

const std::vector<Net>& nets() {
  constexpr Layer halve{.kind = pool, .side = 2};
  // clang-format off
  static const std::vector<Net> all{
      {"alex", 31, {{convolution, 0, 11, 4, 2}, compare,
                    {pool}, {convolution, 3, 5, 1, 2}, compare,
                    {pool}, {convolution, 6}, compare,
                    {convolution, 8}, compare,
                    {convolution, 10}, compare}},
      {"vgg", 16, {{convolution, 0}, {convolution, 2}, compare,
                   halve, {convolution, 5}, {convolution, 7}, compare,
                   halve, {convolution, 10}, {convolution, 12}, {convolution, 14}, compare,
                   halve, {convolution, 17}, {convolution, 19}, {convolution, 21}, compare,
                   halve, {convolution, 24}, {convolution, 26}, {convolution, 28}, compare}},
      {"squeeze", 17, {{convolution, 0, 3, 2, 0}, compare,
                       {pool_rounding_up}, {fire, 3}, {fire, 4}, compare,
                       {pool_rounding_up}, {fire, 6}, {fire, 7}, compare,
                       {pool_rounding_up}, {fire, 9}, compare,
                       {fire, 10}, compare,
                       {fire, 11}, compare,
                       {fire, 12}, compare}},
  };
  // clang-format on
  return all;
}

Backbone::Backbone(const aten::Weights& weights, const Net& net, std::shared_ptr<aten::DeviceThread> thread)
    : thread_(std::move(thread)), placement_(weights.placement()), shortest_side_(net.shortest_side) {
  std::vector<Step> steps;
  std::int64_t channels = 3;
  for (const Layer& layer : net.layers) {
    if (layer.kind == level) {
      levels_.push_back(std::exchange(steps, {}));
    } else if (layer.kind == convolution) {
      steps.emplace_back(
          rectified_convolution(weights / layer.index, channels, layer.side, layer.stride, layer.padding));
    } else if (layer.kind == fire) {
      steps.emplace_back(fire_module(weights / layer.index, channels));
    } else {
      steps.emplace_back([layer](const at::Tensor& map) {
        return at::max_pool2d(map, layer.side, 2, 0, 1, layer.kind == pool_rounding_up);
      });
    }
  }
}

at::Tensor Backbone::pixels_of(const Image& image) const {
  const cv::Mat3b& rgb = image.rgb();
  const auto row_of = [&](at::ArrayRef<float> colour) {
    return placement_.upload(at::tensor(colour).repeat({rgb.cols, 1}));
  };
  // LPIPS's own shift and scale, from -1 to 1, come to ImageNet's.
  const at::Tensor bytes = placement_.upload(at::from_blob(rgb.data, {1, rgb.rows, rgb.cols, 3}, at::kByte));
  const auto& [mean, deviation] = aten::imagenet_colours;
  return bytes.to(at::kFloat)
      .div_(255)
      .sub_(row_of(mean))
      .div_(row_of(deviation))
      .to(placement_.type)
      .permute({0, 3, 1, 2});
}

double Backbone::distance(const Image& first, const Image& second, const LinearLayers& linear) const {
  return thread_->run([&] {
    const Stage stage("encode");
    aten::Tensors maps{pixels_of(first), pixels_of(second)};
    aten::Tensors distances;
    for (const std::vector<Step>& steps : levels_) {
      for (at::Tensor& map : maps) {
        for (const Step& step : steps) map = step(map);
      }
      if (linear.levels.size() != levels_.size())
        throw Error("the backbone has {} levels, and the linear layers {}; check that both are of this net",
                    levels_.size(), linear.levels.size());
      const at::Tensor weights = placement_.upload(at::tensor(linear.levels.at(distances.size())));
      if (weights.size(0) != maps[0].size(1)) {
        throw Error(
            "level {} has {} channels in the backbone, and {} in the linear layers; check that both are of this net",
            distances.size(), maps[0].size(1), weights.size(0));
      }
      distances.push_back(level_distance(maps[0], maps[1], weights));
    }
    return at::stack(distances).sum().item<double>();
  });
}

}  // namespace editgauge::lpips
