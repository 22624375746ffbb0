#include "aten/batched_encoder.hpp"

namespace editgauge::aten {

BatchedEncoder::BatchedEncoder(DeviceThread& thread, const Placement& placement, SquarePixels pixels, Network network)
    : placement_(placement),
      pixels_(std::move(pixels)),
      network_(placement, [forward = std::move(network)](const Tensors& inputs) { return forward(inputs[0]); }),
      limit_(placement.images_a_batch, "images", placement.warn),
      gatherer_(thread, limit_, std::bind_front(&BatchedEncoder::encode, this)) {}

std::vector<Tensors> BatchedEncoder::encode(std::span<const Image> images) {
  const at::Tensor pixels = [&] {
    const Stage stage("resize for the model");
    return pixels_(images);
  }();
  const Stage stage("encode");
  std::vector<Tensors> each(images.size());
  for (const at::Tensor& all : network_({pixels})) {
    for (std::size_t i = 0; const at::Tensor& part : all.chunk(std::ssize(images))) {
      // A copy, as the next batch may overwrite this one, and a view would keep all of it in memory.
      each[i++].push_back(placement_.operators->empty(part.sizes(), part).copy_(part));
    }
  }
  placement_.settle_for_profile();
  return each;
}

}  // namespace editgauge::aten
