#pragma once

#include "aten/device_thread.hpp"
#include "common/structure.hpp"
#include "vit/towers.hpp"

namespace editgauge::vit {

class KeyStructure final : public StructureModel {
 public:
  /// Call it on `thread`.
  KeyStructure(const aten::Weights& weights, const Architecture& architecture,
               std::shared_ptr<aten::DeviceThread> thread)
      : thread_(std::move(thread)), placement_(weights.placement()), tower_(weights, architecture) {}

  [[nodiscard]] double distance(const Image& first, const Image& second, bool antialias) const override {
    return thread_->run([&] {
      const Stage stage("encode");
      const at::Tensor difference = cosines_of(first, antialias) - cosines_of(second, antialias);
      return static_cast<double>(download((difference * difference).mean().view({1, 1}))(0));
    });
  }

 private:
  [[nodiscard]] at::Tensor cosines_of(const Image& image, bool antialias) const {
    const cv::Mat3b& rgb = image.rgb();
    const at::Tensor whole =
        at::from_blob(rgb.data, {1, rgb.rows, rgb.cols, 3}, at::kByte).to(at::kFloat).permute({0, 3, 1, 2});
    const std::vector size{tower_.side(), tower_.side()};
    const at::Tensor small =
        antialias ? at::_upsample_bilinear2d_aa(whole, size, false) : at::upsample_bilinear2d(whole, size, false);
    // The suite never divides by 255.
    const auto& [mean, deviation] = aten::imagenet_colours;
    const at::Tensor pixels = (small.permute({0, 2, 3, 1}) - at::tensor(at::ArrayRef<float>(mean))) /
                              at::tensor(at::ArrayRef<float>(deviation));
    const at::Tensor keys = tower_.last_keys(placement_.place(pixels))[0].to(at::kFloat);
    const at::Tensor units = keys / (keys * keys).sum(1, true).sqrt();
    return at::linear(units, units);
  }

  std::shared_ptr<aten::DeviceThread> thread_;
  aten::Placement placement_;
  ImageTower tower_;
};

}  // namespace editgauge::vit
