#include <editgauge/context.hpp>
#include <editgauge/error.hpp>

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
       .help = "auto is the config's default_precision, or else fp32, but fp16 for SAM on a GPU",
       .default_value = "auto",
       .choices = {"auto", "fp32", "fp16", "bf16", "int16", "int8", "fastest"}},
  };
}

std::vector<Option> chat_options() {
  using enum OptionType;
  const auto of_transport = [](Option option) {
    option.affects_results = false;
    return option;
  };
  return {
      of_transport({.name = "base_url", .help = "the server, such as http://127.0.0.1:8000/v1", .required = true}),
      {.name = "model", .help = "the model's name on that server", .required = true},
      {"api_key", secret, "sent to that server as a bearer token"},
      of_transport({"concurrency", integer, "how many requests may wait at once", 8, false, {1, 512}}),
      of_transport({"timeout", number, "seconds to wait for one reply", 180, false, {0.001, 1e6}}),
      of_transport({"retries", integer, "further tries after a failure that may pass", 3, false, {0, 20}}),
      {"max_tokens", integer, "the longest reply", 1024, false, {.lowest = 1}},
      {"temperature", number, "0 takes the likeliest words", 0, false, {0, 2}},
      {"seed", integer, "for the server's sampling", 0, false, {0, 1e9}},
      {.name = "omit",
       .type = texts,
       .help = "options to leave out of the request, so that the server's own hold",
       .choices = {"max_tokens", "temperature", "seed"}},
      {"json_schema", boolean, "send the reply's schema; turn it off for a server that refuses response_format", true},
  };
}

std::shared_ptr<const Chat> Context::chat(const Options& /*options*/) { throw Error("no server can be asked here"); }

}  // namespace editgauge
