#pragma once

#include <editgauge/reporter.hpp>
#include <filesystem>
#include <string>

// Weights at a URL, in the cache of torch.hub and torchvision, and by their rule: the file's name ends in the first
// digits of its SHA-256, as alexnet-owt-7be5be79.pth does. A URL whose own does not may give a name after a '#'.
namespace editgauge {

/// Throws for a name without those digits.
std::filesystem::path place_in_torch_hub(const std::string& url);

/// That place, after a download if nothing is there.
std::filesystem::path fetch_to_torch_hub(const std::string& url, Reporter& reporter);

}  // namespace editgauge
