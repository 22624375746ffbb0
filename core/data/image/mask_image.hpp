#pragma once

#include <editgauge/image.hpp>
#include <editgauge/mask.hpp>

#include "image/decoding.hpp"
#include "image/raster.hpp"

namespace editgauge {

struct DecodedMask {
  Mask mask;          ///< at the reference's size
  MaskRegion region;  ///< how it was read; never `automatic` or `erased`
};

/// The region that a mask image marks. The reference shows whether the mask is a copy of that photo.
/// Throws if no region is evident, with the values of `dataset.mask_region` that would settle it.
DecodedMask read_mask(const Raster& raster, const Image& ref, const Decoding& decoding = {});

DecodedMask decode_mask(const ImageFile& file, const Image& ref, const Decoding& decoding = {});

}  // namespace editgauge
