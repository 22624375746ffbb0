#include <editgauge/context.hpp>

namespace editgauge {

std::vector<Option> model_options() {
  return {
      {.name = "model_path",
       .type = OptionType::path_or_name,
       .help = "a .safetensors or .pt file, an index of shards, a folder in the Hub's layout, a Hub id, or a URL"},
      {.name = "revision", .help = "the branch, tag or commit of a Hub id (main if unset)"},
      {.name = "model_cfg",
       .type = OptionType::path_or_name,
       .help = "one of Meta's config names, or such a file; the checkpoint must agree with it"},
      {.name = "backend", .help = "the key of a back end (the one that knows the checkpoint if unset)"},
      {.name = "backend_options", .type = OptionType::group, .help = "the options that the back end declares"},
      {.name = "device", .help = "auto, cpu, cuda or cuda:N", .default_value = "auto"},
      {.name = "precision",
       .help = "auto is fp32 on a CPU and fp16 on a GPU",
       .default_value = "auto",
       .choices = {"auto", "fp32", "fp16", "bf16"}},
  };
}

}  // namespace editgauge
