#pragma once

#include <array>
#include <editgauge/reporter.hpp>
#include <filesystem>
#include <string>

#include "weights/download.hpp"

namespace editgauge {

/// In the order of preference. Older models, such as OpenAI's CLIP, have only pytorch_model.bin.
inline constexpr std::array hub_weights_names{
    "model.safetensors", "model.safetensors.index.json", "open_clip_model.safetensors",
    "pytorch_model.bin", "pytorch_model.bin.index.json", "model.onnx",
    "onnx/model.onnx"};

inline std::string config_name_for(const std::string& weights) {
  return weights.starts_with("open_clip") ? "open_clip_config.json" : "config.json";
}

struct HubSettings {
  std::string endpoint = "https://huggingface.co";
  std::filesystem::path cache;
  std::string token;
  bool offline = false;
  RetryPolicy retries;

  /// From the variables that huggingface_hub reads.
  static HubSettings from_environment();
};

/// Whether hub_snapshot() would have to download it.
bool needs_download(const std::string& id, const std::string& revision, const HubSettings& settings);

/// The folder that holds the model's weights, and its `config.json` if it has one, in the cache that
/// huggingface_hub uses. What is cached is used without asking the Hub, so a branch stays at the commit first fetched.
std::filesystem::path hub_snapshot(const std::string& id, const std::string& revision, const HubSettings& settings,
                                   Reporter& reporter);

/// Adds a file at this place within that folder, unless it is there, the model has none of that name, or the Hub is
/// off.
void add_to_snapshot(const std::string& id, const std::filesystem::path& file, const HubSettings& settings,
                     Reporter& reporter);

}  // namespace editgauge
