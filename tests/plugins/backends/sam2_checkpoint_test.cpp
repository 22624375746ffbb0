#include <cstring>

#include "shell.hpp"
#include "support/hash.hpp"

namespace editgauge::test {
namespace {

std::string entry_for(const Json& options) {
  return fmt::format("iou: {{pipe_name: sam-pipe, init_config: {}}}", options.dump());
}

std::string error_loading(const Json& options) {
  return error_of([&] { const Scorer scorer(entry_for(options)); });
}

/// The miniature, taken apart to be damaged.
struct Damage {
  Damage() {
    const std::string file = read_file(data_file("miniature/model.safetensors"));
    std::uint64_t length = 0;
    std::memcpy(&length, file.data(), sizeof length);
    header = Json::parse(file.substr(sizeof length, length));
    data = file.substr(sizeof length + length);
    fs::copy(data_file("miniature/config.json"), folder.path());
  }

  [[nodiscard]] std::string error(Json options = Json::object()) const {
    const std::string text = header.dump();
    const std::uint64_t length = text.size();
    folder.write("model.safetensors", std::string(reinterpret_cast<const char*>(&length), sizeof length) + text + data);
    options["model_path"] = folder.path();
    return error_loading(options);
  }

  Folder folder;
  Json header;
  std::string data;
};

TEST_CASE_FIXTURE(Damage, "a checkpoint that lacks a tensor is an error that names it") {
  REQUIRE(error() == "no error");
  for (const char* name :
       {"vision_encoder.backbone.blocks.3.layer_norm2.weight", "no_memory_embedding", "mask_decoder.conv_s0.bias"}) {
    const Json record = header[name];
    header.erase(name);
    CHECK(error() == Has("model.safetensors", fmt::format("'{}' is missing", name)));
    header[name] = record;
  }
}

TEST_CASE_FIXTURE(Damage, "a tensor of the wrong shape is an error with both shapes") {
  header["vision_encoder.backbone.blocks.0.attn.qkv.weight"]["shape"] = {8, 24};
  CHECK(error() == Has("blocks.0.attn.qkv.weight", "[8, 24]", "[24, 8]"));
}

TEST_CASE_FIXTURE(Damage, "a tensor that holds NaN is an error that names it") {
  data.replace(header["mask_decoder.iou_token.weight"]["data_offsets"][0].get<std::size_t>(), 2, "\xff\x7f");
  CHECK(error() == Has("mask_decoder.iou_token.weight", "not finite"));
}

TEST_CASE_FIXTURE(Damage, "tensors for video are skipped and any other extra one is an error") {
  const Json record = header["no_memory_embedding"];
  header["memory_encoder.projection.weight"] = record;
  CHECK(error() == "no error");
  header["vision_encoder.backbone.blocks.0.attn.qkv.lora_A.weight"] = record;
  CHECK(error() == Has("lora_A", "no part of the model"));
}

TEST_CASE_FIXTURE(Damage, "a model_cfg that contradicts the checkpoint is an error that names both") {
  CHECK(error({{"model_cfg", "configs/sam2.1/sam2.1_hiera_l.yaml"}}) ==
        Has("sam2.1_hiera_l.yaml describes large", "model.safetensors is", "width 8"));
  CHECK(error({{"model_cfg", "sam2_hiera_b+"}}) == Has("describes base-plus"));
  CHECK(error({{"model_cfg", "sam3.yaml"}}) == Has("sam3.yaml", "none of Meta's names"));

  const Json record = header["no_memory_embedding"];
  header["occlusion_spatial_embedding_parameter"] = record;
  CHECK(error({{"model_cfg", data_file("miniature/meta_config.yaml")}}) ==
        Has("meta_config.yaml describes SAM 2.0", "is SAM 2.1"));
}

TEST_CASE_FIXTURE(Damage, "a model_cfg that asks for what is not implemented is an error and not ignored") {
  const std::string sound = read_file(data_file("miniature/meta_config.yaml"));
  const auto error_with = [&](const std::string& text) {
    return error({{"model_cfg", folder.write("mine.yaml", text)}});
  };
  CHECK(error_with(sound + "  directly_add_no_mem_embed: false\n") == Has("mine.yaml", "directly_add_no_mem_embed"));
  CHECK(error_with(sound.substr(0, sound.find("512")) + "500") == Has("mine.yaml", "power of two"));
  CHECK(error_with("name: something else") == Has("mine.yaml", "model.image_encoder.trunk"));
}

TEST_CASE_FIXTURE(Damage, "config.json must be SAM 2's and an unpublished size needs a config") {
  folder.write("config.json", R"({"model_type": "dinov2"})");
  CHECK(error() == Has("config.json", "dinov2"));
  fs::remove(folder / "config.json");
  CHECK(error() == Has("unpublished size", "model_cfg"));
}

TEST_CASE("a checkpoint of another model is an error that shows one of its tensors") {
  CHECK(error_loading({{"model_path", data_file("checkpoints/plain.pt")}}) ==
        Has("plain.pt", "no segmenter back end", "'brain'"));
  CHECK(error_loading({{"backend", "sam2"}}) == Has("needs weights"));
}

TEST_CASE("a GPU that is not there is an error that suggests auto") {
  CHECK(error_loading({{"model_path", data_file("miniature")}, {"device", "cuda:99"}}) == Has("'cuda:99'", "auto"));
}

TEST_CASE("one set of weights under two paths loads once and another precision loads again") {
  const Folder copy;
  fs::copy(data_file("miniature"), copy.path());
  const auto entry = [](const std::string& name, const fs::path& model, const std::string& precision) {
    return fmt::format(
        "{}: {{pipe_name: sam-pipe, metric: iou, init_config: {{model_path: '{}', device: cpu, precision: {}}}}},",
        name, model.string(), precision);
  };
  const std::string same = entry("a", data_file("miniature"), "auto") + entry("b", copy / "model.safetensors", "fp32");
  const Scorer scorer(same);
  CHECK(scorer.pipeline.models().models_loaded() == 1);
  CHECK(scorer.pipeline.entries()[0].fingerprint()["models"][0]["weights_sha256"] ==
        sha256(read_file(copy / "model.safetensors")));
  CHECK(Scorer(same + entry("c", copy.path(), "bf16")).pipeline.models().models_loaded() == 2);
}

TEST_CASE_FIXTURE(Shell, "neither a pixel run nor pipes nor fetch nor check loads LibTorch") {
  const std::string model = data_file("miniature/meta.pt");
  folder.write("sam.yaml", "metric_configs: {iou: {pipe_name: sam-pipe, init_config: {device: cuda, model_path: '" +
                               model + "'}}}");
  for (const std::string command : {"run configs/pixel.yaml --out night", "pipes", "fetch sam.yaml",
                                    "check sam.yaml --set metric_configs.iou.init_config.device=cpu"}) {
    const Outcome outcome = editgauge(command, "export LD_DEBUG=files;");
    CHECK(outcome.status == 0);
    CHECK(outcome.errors.find("pixel_pipe.so") !=
          std::string::npos);  // The loader's log does show what is opened later.
    CHECK(outcome.errors.find("libtorch") == std::string::npos);
  }
  CHECK(editgauge("fetch sam.yaml").out == model + "\n");
}

}  // namespace
}  // namespace editgauge::test
