#include "sam2/model_config.hpp"

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <editgauge/error.hpp>
#include <fstream>

#include "sam2/tensor_names.hpp"

namespace editgauge::sam2 {
namespace {

namespace fs = std::filesystem;

struct Description {
  std::string source;  ///< for messages
  Architecture architecture;
  std::optional<std::string> release;
};

/// The width and the blocks. A block's second norm has the width of the stage that the block is in.
Architecture measure(const aten::Weights& trunk) {
  Architecture measured{.width = trunk.length("patch_embed.projection.weight", 0)};
  for (std::int64_t index = 0;; ++index) {
    const aten::Weights norm = trunk / "blocks" / index / "layer_norm2";
    // Either will do, so that a single missing tensor is reported as just that when it is read.
    if (!norm.has("weight") && !norm.has("bias")) return measured;
    const std::int64_t width = norm.length(norm.has("weight") ? "weight" : "bias", 0);
    std::size_t stage = 0;
    while (stage + 1 < stage_count && width > measured.width << stage) ++stage;
    ++measured.blocks.at(stage);
  }
}

const PublishedSize* published_size_of(const Architecture& measured) {
  for (const PublishedSize& size : published_sizes()) {
    if (size.architecture.has_tensors_of(measured)) return &size;
  }
  return nullptr;
}

std::string describe_tensors(const Architecture& architecture) {
  const PublishedSize* size = published_size_of(architecture);
  return fmt::format("{} (width {}, blocks {})", size != nullptr ? size->name : "an unpublished size",
                     architecture.width, architecture.blocks);
}

template <class Value>
Value value_or(const YAML::Node& node, const char* key, const Value& fallback) {
  return node[key] ? node[key].as<Value>() : fallback;
}

/// Settings that every published config has, and that the code takes for granted.
void require_usual_settings(const YAML::Node& model) {
  const auto require = [](const YAML::Node& parent, const char* key, const auto& usual) {
    if (parent && value_or(parent, key, usual) != usual) throw Error("only {}: {} is supported", key, usual);
  };
  const YAML::Node encoder = model["image_encoder"];
  require(encoder, "scalp", 1);
  require(encoder["trunk"], "q_pool", 3);
  require(encoder["neck"], "fpn_interp_model", std::string("nearest"));
  require(encoder["neck"], "fuse_type", std::string("sum"));
  require(encoder["neck"], "fpn_top_down_levels", std::vector{2, 3});
  require(model, "directly_add_no_mem_embed", true);
  require(model, "use_high_res_features_in_sam", true);
  require(model, "iou_prediction_use_sigmoid", true);
}

Description read_meta_file(const fs::path& file) {
  try {
    const YAML::Node root = YAML::LoadFile(file.string());
    const YAML::Node model = root["model"];
    if (!model || !model["image_encoder"] || !model["image_encoder"]["trunk"])
      throw Error("it has no model.image_encoder.trunk");
    require_usual_settings(model);
    // What a file leaves out has the default of Meta's Hiera class.
    const YAML::Node trunk = model["image_encoder"]["trunk"];
    return {
        .source = "model_cfg " + file.string(),
        .architecture = {.width = value_or<std::int64_t>(trunk, "embed_dim", 96),
                         .heads = value_or<std::int64_t>(trunk, "num_heads", 1),
                         .blocks = value_or<Architecture::PerStage>(trunk, "stages", {2, 3, 16, 3}),
                         .global_blocks = value_or<std::vector<std::int64_t>>(trunk, "global_att_blocks", {12, 16, 20}),
                         .windows = value_or<Architecture::PerStage>(trunk, "window_spec", {8, 4, 14, 7}),
                         .image_size = value_or<std::int64_t>(model, "image_size", 1024)},
        .release = value_or(model, "no_obj_embed_spatial", false) ? "2.1" : "2.0"};
  } catch (const std::exception& fault) {
    throw Error("{}: cannot use it as model_cfg: {}; give one of Meta's SAM 2 configs, or leave model_cfg out",
                file.string(), fault.what());
  }
}

Description read_model_cfg(const fs::path& model_cfg) {
  if (model_cfg.is_absolute() && fs::exists(model_cfg)) return read_meta_file(model_cfg);
  for (const PublishedSize& size : published_sizes()) {
    for (const auto& [prefix, release] : {std::pair{"sam2.1", "2.1"}, std::pair{"sam2", "2.0"}}) {
      const std::string name = fmt::format("{}_hiera_{}", prefix, size.letter);
      if (model_cfg.filename() == name || model_cfg.filename() == name + ".yaml") {
        return {"model_cfg " + model_cfg.string(), size.architecture, release};
      }
    }
  }
  throw Error(
      "model_cfg {} is no file, and none of Meta's names (sam2.1_hiera_t.yaml, _s, _b+, _l); correct it or "
      "leave it out",
      model_cfg.string());
}

/// Nothing if it says no more than the model's type.
std::optional<Description> read_hub_config(const fs::path& file) {
  try {
    const Json config = Json::parse(std::ifstream(file));
    if (const auto type = config.value("model_type", "sam2"); type != "sam2" && type != "sam2_video") {
      throw Error("its model_type is '{}', not sam2 or sam2_video", type);
    }
    const Json trunk = config.value("/vision_config/backbone_config"_json_pointer, Json());
    if (trunk.is_null()) return std::nullopt;
    return Description{.source = file.string(),
                       .architecture = {.width = trunk.at("hidden_size"),
                                        .heads = trunk.at("num_attention_heads_per_stage").at(0),
                                        .blocks = trunk.at("blocks_per_stage"),
                                        .global_blocks = trunk.at("global_attention_blocks"),
                                        .windows = trunk.at("window_size_per_stage"),
                                        .image_size = trunk.at("image_size").at(0)}};
  } catch (const std::exception& fault) {
    throw Error("{}: cannot use it: {}; restore the config.json that came with the weights", file.string(),
                fault.what());
  }
}

void check_against(const Description& description, const Architecture& measured, const Checkpoint& checkpoint) {
  const auto contradiction = [&](const std::string& said, const std::string& found) {
    return Error("{} describes {}, but the checkpoint {} is {}; correct one of the two, or do without the config",
                 description.source, said, checkpoint.path().string(), found);
  };
  if (!description.architecture.has_tensors_of(measured)) {
    throw contradiction(describe_tensors(description.architecture), describe_tensors(measured));
  }
  if (const auto release = release_of(checkpoint); release && description.release && *release != *description.release) {
    throw contradiction("SAM " + *description.release, "SAM " + *release);
  }
  if (const std::string defect = description.architecture.defect(); !defect.empty()) {
    throw Error("{}: this architecture is not supported: {}", description.source, defect);
  }
}

}  // namespace

Architecture identify(const ModelRequest& request, const Checkpoint& checkpoint, const aten::Weights& weights) {
  const Architecture measured = measure(weights / "vision_encoder.backbone");
  std::optional<Description> description;
  if (request.options.has("model_cfg")) {
    description = read_model_cfg(request.options.get<std::string>("model_cfg"));
  } else if (request.hub_config) {
    description = read_hub_config(*request.hub_config);
  }
  if (description) {
    check_against(*description, measured, checkpoint);
    return description->architecture;
  }
  if (const PublishedSize* size = published_size_of(measured)) return size->architecture;
  throw Error("{}: its trunk has {}; if no blocks are missing, set model_cfg to the file that it was trained with",
              checkpoint.path().string(), describe_tensors(measured));
}

}  // namespace editgauge::sam2
