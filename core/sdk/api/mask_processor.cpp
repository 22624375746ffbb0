#include <editgauge/error.hpp>
#include <editgauge/mask_processor.hpp>
#include <opencv2/core.hpp>

namespace editgauge {
namespace {

/// The scope, as it lies in the reference after that is stretched to `size`.
cv::Mat1b draw_area(const Request& request, cv::Size size) {
  const bool boxes_are_in_scope = request.scope == Scope::edit_area;
  cv::Mat1b pixels(size, boxes_are_in_scope ? 0 : 255);
  if (request.scope == Scope::all) return pixels;
  if (request.edit_mask) return pixels.setTo(boxes_are_in_scope ? 255 : 0, request.edit_mask->resized(size).pixels());
  for (const auto* boxes : {&request.boxes, &request.edited_boxes}) {
    for (const Box& box : *boxes) {
      pixels(box.rescaled(request.ref.size(), size).pixels(size)).setTo(boxes_are_in_scope ? 255 : 0);
    }
  }
  return pixels;
}

cv::Mat1b draw_scope(const Request& request, cv::Size size) {
  cv::Mat1b pixels = draw_area(request, size);
  if (request.covered) pixels &= request.covered->resized(size).pixels();
  return pixels;
}

}  // namespace

Mask MaskProcessor::scope_mask(const Request& request) { return Mask(draw_scope(request, request.ref.size())); }

Mask MaskProcessor::patch_mask(const Request& request, cv::Size input, int patch_size, double threshold) {
  if (patch_size < 1 || patch_size > input.width || patch_size > input.height) {
    throw Error("patches of {} pixels do not fit an input of {}x{}", patch_size, input.width, input.height);
  }
  const cv::Mat1b pixels = draw_scope(request, input);
  cv::Mat1b patches(input.height / patch_size, input.width / patch_size);
  for (int row = 0; row < patches.rows; ++row) {
    for (int column = 0; column < patches.cols; ++column) {
      const cv::Rect patch(column * patch_size, row * patch_size, patch_size, patch_size);
      patches(row, column) = cv::countNonZero(pixels(patch)) > threshold * patch.area() ? 255 : 0;
    }
  }
  return Mask(patches);
}

}  // namespace editgauge
