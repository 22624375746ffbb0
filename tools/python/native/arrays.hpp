#pragma once

#include <nanobind/ndarray.h>

#include <editgauge/image.hpp>
#include <editgauge/mask.hpp>

namespace editgauge::python {

/// Rows, columns and channels.
using Pixels = nanobind::ndarray<nanobind::ro, nanobind::ndim<3>, nanobind::c_contig, nanobind::device::cpu>;

/// Valid for as long as the array is.
inline cv::Mat view_of(const Pixels& array) {
  const int type = CV_MAKETYPE(array.itemsize() == 1 ? CV_8U : CV_16U, static_cast<int>(array.shape(2)));
  return {static_cast<int>(array.shape(0)), static_cast<int>(array.shape(1)), type, const_cast<void*>(array.data())};
}

/// A read-only NumPy array of the very pixels, which keeps their `owner` alive.
template <class Owner>
nanobind::object shared_array(const Owner& owner, const cv::Mat& pixels) {
  const nanobind::capsule keeper(new Owner(owner), [](void* kept) noexcept { delete static_cast<Owner*>(kept); });
  const auto rows = static_cast<std::size_t>(pixels.rows);
  const auto columns = static_cast<std::size_t>(pixels.cols);
  return nanobind::ndarray<nanobind::numpy, const std::uint8_t>(pixels.data, {rows, columns, pixels.elemSize()}, keeper)
      .cast();
}

inline nanobind::object array_of(const Image& image) { return shared_array(image, image.rgb()); }
inline nanobind::object array_of(const Mask& mask) { return shared_array(mask, mask.pixels()); }

template <class Picture>
nanobind::object array_of(const std::optional<Picture>& picture) {
  return picture ? array_of(*picture) : nanobind::none();
}

}  // namespace editgauge::python
