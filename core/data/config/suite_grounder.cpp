#include "config/suite_grounder.hpp"

#include "config/yaml.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// One of the suite's two models.
class SuiteClient {
 public:
  explicit SuiteClient(Setting written) : written_(std::move(written)) {
    is_hosted_ = (*this)["backend"].choice(std::vector<std::string>{"vllm", "api"}) == 1;
  }

  Setting operator[](const std::string& key) const {
    const Setting own = written_["init_config"][key];
    return own.empty() && !written_["default_config"].empty() ? written_["default_config"][key] : own;
  }

  [[nodiscard]] bool is_hosted() const { return is_hosted_; }

  /// The suite sends its key only to a hosted service.
  [[nodiscard]] Json server() const {
    Json options{{"model", (*this)["model_name"].text()}};
    options["base_url"] = is_hosted_
                              ? (*this)["base_url"].text()
                              : fmt::format("http://{}:{}/v1", (*this)["ip_address"].text(), (*this)["port"].text());
    if (is_hosted_ && !(*this)["api_key"].empty()) options["api_key"] = (*this)["api_key"].text();
    return options;
  }

  /// Where it is in the suite's repository, which holds the config too. Empty if it is not there.
  [[nodiscard]] std::string prompt() const {
    const Setting info = (*this)["prompt_info"];
    if (info["prompt_id"].empty()) return "";
    const std::string name =
        fmt::format("src/prompts/assets/{}/{}.yaml", info["prompt_id"].text(), info["version"].text());
    const std::filesystem::path file = resolve_path(written_.origin().folder / "../../..", name);
    return is_present(file) ? file.string() : "";
  }

 private:
  Setting written_;
  bool is_hosted_ = false;
};

}  // namespace

Setting options_of_suite_experts(const Setting& top, const std::string& pipe) {
  const Setting experts = top["expert_configs"];
  const auto path_in = [](const Setting& path) { return path.empty() ? Json() : Json(path.path()); };
  Json options = Json::object();
  if (!experts.empty() && pipe == "hair-consistency-pipe")
    options["model_path"] = path_in(experts["hair-segmenter"]["model_path"]);
  if (!experts.empty() && pipe == "body-appearance-pipe") {
    const Setting body = experts["human-segmenter"];
    options = {{"hair", {{"model_path", path_in(experts["hair-segmenter"]["model_path"])}}},
               {"body", {{"model_path", path_in(body["model_path"])}}},
               {"threshold", body["threshold"].empty() ? Json() : Json(body["threshold"].text())},
               {"model_root", path_in(top["pipes_default"]["face-identity-pipe"]["model_root"])}};
  }
  return Setting(
      parse_yaml_value(to_text(Json{{"expert_configs", options}}), experts.origin(), false))["expert_configs"];
}

Setting options_of_suite_grounder(const Setting& top, std::vector<std::string>& warnings) {
  const Setting written = top["parser_grounder_config"];
  written.allow_only(std::vector<std::string>{"instruction_parser", "general_grounder"});
  const SuiteClient parser(written["instruction_parser"]);
  const SuiteClient grounder(written["general_grounder"]);

  Json options = grounder.server();
  options.update({{"parser", parser.server()}, {"box_convention", "qwen3-vl"}, {"keep", 0}, {"json_schema", false}});
  options["max_side"] = top["name"].empty() || top["name"].text() == "object-centric" ? 2048 : 1024;
  if (!grounder.is_hosted()) options.update({{"temperature", 0.7}, {"seed", 42}});
  for (const char* key : {"max_tokens", "retries", "timeout"}) {
    if (!grounder[key].empty()) options[key] = grounder[key].text();
  }
  if (const std::vector<std::string> tasks = top["support_task"].texts(); !tasks.empty())
    options["task"] = tasks.front();
  for (const auto& [option, file] :
       {std::pair("parser_prompt", parser.prompt()), std::pair("grounder_prompt", grounder.prompt())}) {
    if (!file.empty()) options[option] = file;
  }
  if (!options.contains("parser_prompt") || !options.contains("grounder_prompt")) {
    warnings.push_back(
        fmt::format("{}: the suite's prompts are not in ../../../src/prompts, so editgauge's own would be sent",
                    written.origin().place));
  }
  return Setting(parse_yaml_value(to_text(Json{{"parser_grounder_config", options}}), written.origin(),
                                  false))["parser_grounder_config"];
}

}  // namespace editgauge
