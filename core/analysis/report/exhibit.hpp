#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "dataset/readers.hpp"
#include "ranking/roster.hpp"
#include "report/overlay.hpp"

namespace editgauge {

/// A stored pair's pictures.
struct Exhibit {
  struct View {
    Scene scene;
    std::array<std::string, 3> panels;  ///< as data URLs
  };

  std::vector<View> views;
  std::string caveat;  ///< why an image is not shown
};

/// Draws from the evidence and the image files. A file that is no longer the one that was scored is left out.
Exhibit exhibit(const Listing& listing, std::span<const Score> scores, std::span<const Column> columns, int side,
                const Readers& readers);

}  // namespace editgauge
