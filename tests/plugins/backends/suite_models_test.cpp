#include "suite_values.hpp"

namespace editgauge::test {
namespace {

std::string entry_with(const std::string& start, const fs::path& model, const std::string& more = "") {
  return fmt::format("{}, init_config: {{model_path: {}, device: cpu, {}}}}}", start, model.string(), more);
}

TEST_CASE_FIXTURE(SuiteValues, "both DINOs agree with transformers with and without registers and gates") {
  CHECK(check_all_of("dino-v3-pipe", tolerance::scores) == 20);
}

TEST_CASE_FIXTURE(SuiteValues, "CLIP agrees with transformers and its earth mover's distance with POT") {
  CHECK(check_all_of("clip-pipe", tolerance::scores) == 10);
}

TEST_CASE_FIXTURE(SuiteValues, "LPIPS agrees with its package from a folder and a backbone's file and a whole state") {
  CHECK(check_all_of("lpips-pipe", tolerance::scores) == 18);
}

TEST_CASE_FIXTURE(SuiteValues, "LPIPS finds its backbone where torch keeps it") {
  const Folder home;
  const Variable torch("TORCH_HOME", home / "torch");
  const Variable offline("HF_HUB_OFFLINE", "1");
  const auto score = [&] {
    return Scorer(
        fmt::format("lpips: {{pipe_name: lpips-pipe, init_config: {{device: cpu, linear: {{model_path: {}}}}}}}",
                    data_file("suites/lpips/alex.pth").string()))(sample);
  };
  CHECK(error_of(score) == Has("download.pytorch.org", "torch/hub/checkpoints/alexnet-owt-7be5be79.pth"));

  home.write("torch/hub/checkpoints/alexnet-owt-7be5be79.pth",
             read_file(data_file("suites/lpips/alexnet-owt-7be5be79.pth")));
  CHECK(value_of(score()) ==
        value_of(Scorer(entry_with("lpips: {pipe_name: lpips-pipe", data_file("suites/lpips")))(sample)));
}

TEST_CASE_FIXTURE(SuiteValues, "LPIPS takes the smallest image that each net can and says so of a smaller one") {
  for (const auto& [net, file, side] :
       {std::tuple("alex", "", 31), {"vgg", "whole_vgg.pth", 16}, {"squeeze", "renamed.pth", 17}}) {
    const Scorer scorer(
        entry_with("lpips: {pipe_name: lpips-pipe", data_file("suites/lpips") / file, fmt::format("net: {}", net)));
    CHECK(value_of(scorer(sample_of(sample.ref.resized({side, 40}), sample.edited))) > 0);
    CHECK(null_of(scorer(sample_of(sample.ref.resized({40, side - 1}), sample.edited))) ==
          Has("not_applicable", std::to_string(side)));
  }
}

TEST_CASE_FIXTURE(SuiteValues, "a checkpoint of another model is an error that names it") {
  const auto error_with = [&](const std::string& start, const char* model, const std::string& more = "") {
    return error_of([&] { std::ignore = Scorer(entry_with(start, data_file(model), more))(sample); });
  };
  CHECK(error_with("emd: {pipe_name: clip-pipe", "suites/dinov3") ==
        Has("dinov3/model.safetensors", "'dino'", "'clip'"));
  CHECK(error_with("dino_cls_sim: {pipe_name: dino-v3-pipe", "suites/clip") == Has("pytorch_model.bin", "'clip'"));
  CHECK(error_with("lpips: {pipe_name: lpips-pipe", "suites/lpips/renamed.pth", "net: alex") ==
        Has("renamed.pth", "'squeeze'"));
  CHECK(error_with("lpips: {pipe_name: lpips-pipe", "suites/lpips",
                   fmt::format("linear: {{model_path: {}}}", data_file("suites/lpips/squeeze.pth").string())) ==
        Has("squeeze.pth", "more levels"));
  CHECK(error_of([] { Scorer("dino_cls_sim: {pipe_name: dino-v3-pipe}"); }) == Has("needs weights", "model_path"));
}

TEST_CASE("linear layers of another net are an error before any pair is scored") {
  const std::string linear =
      fmt::format("net: vgg, linear: {{model_path: {}}}", data_file("suites/lpips/alex.pth").string());
  CHECK(error_of([&] {
          Scorer(entry_with("lpips: {pipe_name: lpips-pipe", data_file("suites/lpips/whole_vgg.pth"), linear));
        }) == Has("channels in the backbone", "check that both are of this net"));
}

TEST_CASE_FIXTURE(SuiteValues, "the transformers in half precision stay near fp32") {
  for (const char* model : {"suites/dinov2_registers", "suites/dinov3"}) {
    const auto value_in = [&](const char* precision) {
      return value_of(Scorer(fmt::format(
          "dino_cls_sim: {{pipe_name: dino-v3-pipe, init_config: {{model_path: {}, device: {}, precision: {}}}}}",
          data_file(model).string(), test_device(), precision))(sample));
    };
    CHECK(std::abs(value_in("fp16") - value_in("fp32")) < 0.002);
  }
}

}  // namespace
}  // namespace editgauge::test
