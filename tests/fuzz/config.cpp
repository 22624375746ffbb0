#include "config/config.hpp"

#include <editgauge/context.hpp>

#include "config/bind.hpp"
#include "input.hpp"
#include "support/text_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace editgauge;
  static const std::vector<Option> declared{{.name = "size", .type = OptionType::integer},
                                            {.name = "colour", .type = OptionType::numbers},
                                            {.name = "on", .type = OptionType::boolean},
                                            {.name = "sam", .type = OptionType::group, .members = model_options()}};
  const std::string text(data, data + size);
  // Bases name files, and the fuzzer must not wander over the machine.
  if (text.find("_base_") != std::string::npos) return -1;
  try {
    const Config config = parse_config(decode_text(text, "input"), "input", std::vector<std::string>{"name=set"});
    for (const EntryConfig& entry : config.entries) bind_options(declared, entry.pipe_options);
    dataset_settings(config.dataset);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
