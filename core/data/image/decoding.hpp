#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace editgauge {

/// How much of what a viewer does to an image is done before it is scored.
enum class Rendering : std::uint8_t {
  displayed,  ///< turned by its EXIF orientation, converted to sRGB, and laid on the background
  upright,    ///< only turned, as by the loaders of `datasets` and `diffusers`
  stored,     ///< nothing, as by Pillow's `Image.open(file).convert("RGB")`
};

constexpr std::array<std::string_view, 3> spellings(Rendering /*tag*/) { return {"displayed", "upright", "stored"}; }

/// Which pixels of a mask image are the edited region.
enum class MaskRegion : std::uint8_t {
  automatic,    ///< whichever of the others is evident
  nonzero,      ///< in a lossy file, those over half of the brightest value
  white,        ///< the brighter of two tones
  black,        ///< the darker of two tones, or what is blacked out of a photo
  opaque,       ///< the strokes of a brush layer
  transparent,  ///< a hole
  erased,       ///< `transparent` if the file has any transparency, and else `black`
};

constexpr std::array<std::string_view, 7> spellings(MaskRegion /*tag*/) {
  return {"auto", "nonzero", "white", "black", "opaque", "transparent", "erased"};
}

/// The config's `dataset.decoding`, `dataset.background` and `dataset.mask_region`.
struct Decoding {
  Rendering rendering = Rendering::displayed;
  std::array<int, 3> background{255, 255, 255};  ///< red, green, blue
  MaskRegion mask_region = MaskRegion::automatic;
};

}  // namespace editgauge
