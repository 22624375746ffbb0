#include "contract/subject.hpp"

#include "api/names.hpp"

namespace editgauge {
namespace {

void fake_the_models(const std::vector<Option>& declared, Json& options) {
  for (const Option& option : declared) {
    if (option.name == "backend" && !options.contains("model_path") && !options.contains("backend"))
      options["backend"] = "fake";
    if (option.type == OptionType::group) fake_the_models(option.members, options[option.name]);
  }
}

}  // namespace

Json entry_for(const testing::Subject& subject, const PipeDeclaration& pipe) {
  Json options = subject.init_config;
  fake_the_models(pipe.options, options);
  return {{"pipe_name", subject.pipe},
          {"metric", subject.metric},
          {"init_config", options},
          {"runtime_params", subject.runtime_params},
          {"scope", name_of(subject.scope)}};
}

}  // namespace editgauge
