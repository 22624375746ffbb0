#pragma once

#include <editgauge/image.hpp>
#include <functional>
#include <memory>

#include "aten/gatherer.hpp"
#include "aten/pixels.hpp"
#include "aten/replayer.hpp"

namespace editgauge::aten {

/// Takes images through a network: in batches gathered from the threads that ask, replayed where the device can, and
/// in smaller batches if its memory runs out.
class BatchedEncoder {
 public:
  /// From [images, side, side, 3] to tensors whose first axis has each image's rows together.
  using Network = std::function<Tensors(const at::Tensor&)>;

  BatchedEncoder(DeviceThread& thread, const Placement& placement, SquarePixels pixels, Network network);

  /// The image's rows of each of the network's tensors. Any thread but the device's may call it.
  Tensors operator()(const Image& image) { return gatherer_(image); }

 private:
  std::vector<Tensors> encode(std::span<const Image> images);

  Placement placement_;
  SquarePixels pixels_;
  Replayer network_;
  BatchLimit limit_;
  Gatherer<Image, Tensors> gatherer_;
};

}  // namespace editgauge::aten
