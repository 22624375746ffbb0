#include "sam1/architecture.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <editgauge/error.hpp>

namespace editgauge::sam1 {
namespace {

struct PublishedSize {
  const char* name;
  std::int64_t width;
  std::size_t depth;
};

constexpr std::array<PublishedSize, 3> published_sizes{{{"base", 768, 12}, {"large", 1024, 24}, {"huge", 1280, 32}}};

}  // namespace

Architecture::Architecture(const aten::Weights& encoder, const std::string& file)
    : width(encoder.length("pos_embed", 3)),
      head_width(encoder.length("layers.0.attn.rel_pos_h", 1)),
      grid_side(encoder.length("pos_embed", 1)),
      channels(encoder.length("neck.conv1.weight", 0)) {
  // A block has a row of relative positions for each distance within its window, to either side.
  while ((encoder / "layers" / std::ssize(windows)).has("attn.rel_pos_h"))
    windows.push_back(((encoder / "layers" / std::ssize(windows)).length("attn.rel_pos_h", 0) + 1) / 2);

  const auto refuse = [&](const char* cause) {
    throw Error("{}: {}; check that model_path names a checkpoint of SAM", file, cause);
  };
  if (head_width < 1 || width % head_width != 0) refuse("the heads do not divide the width");
  if (grid_side > 256 || !std::has_single_bit(static_cast<std::uint64_t>(grid_side)))
    refuse("the input's side is not a power of two up to 4096");
  if (std::ranges::min(windows) < 1) refuse("a block has no relative positions");
  // Some fine-tunes shrink pos_embed alone, and leave it to their code to interpolate these.
  if (std::ranges::max(windows) > grid_side) refuse("its relative positions are for a larger input than pos_embed is");
}

std::string Architecture::name() const {
  for (const PublishedSize& size : published_sizes) {
    if (size.width == width && size.depth == windows.size() && grid_side == 64)
      return fmt::format("sam-vit-{}", size.name);
  }
  return fmt::format("sam-vit-width{}-depth{}-input{}", width, windows.size(), design().image_size);
}

}  // namespace editgauge::sam1
