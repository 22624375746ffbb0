#include "aten/pixels.hpp"

namespace editgauge::aten {

SquarePixels::SquarePixels(Placement placement, std::int64_t side, const ColourScale& colours, Fit fit)
    : placement_(std::move(placement)), side_(side), fit_(fit) {
  const auto row_of = [&](at::ArrayRef<float> colour) {
    return at::tensor(colour).repeat({side, 1}).to(placement_.device);
  };
  factors_ = 1 / (255 * row_of(colours.deviation));
  offsets_ = -row_of(colours.mean) / row_of(colours.deviation);
}

at::Tensor SquarePixels::operator()(std::span<const Image> images) const {
  const at::Tensor batch = placement_.operators->empty({std::ssize(images), side_, side_, 3}, factors_);
  if (fit_ == Fit::pad) batch.zero_();
  for (std::int64_t i = 0; const Image& image : images) {
    const cv::Mat3b& rgb = image.rgb();
    const at::Tensor bytes = placement_.upload(at::from_blob(rgb.data, {1, rgb.rows, rgb.cols, 3}, at::kByte));
    // Floats first and then the resize, as Meta does it. The other order moves scores in the third decimal.
    at::Tensor floats = placement_.operators->empty(bytes.sizes(), factors_).copy_(bytes);
    if (fit_ == Fit::stretch && (rgb.rows != side_ || rgb.cols != side_))
      floats = at::_upsample_bilinear2d_aa(floats.permute({0, 3, 1, 2}), {side_, side_}, false).permute({0, 2, 3, 1});
    const std::int64_t columns = floats.size(2);
    at::Tensor place = batch[i++].narrow(0, 0, floats.size(1)).narrow(1, 0, columns);
    at::addcmul_out(place, offsets_.narrow(0, 0, columns), floats[0], factors_.narrow(0, 0, columns));
  }
  return batch.to(placement_.type);
}

}  // namespace editgauge::aten
