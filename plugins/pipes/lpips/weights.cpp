#include "weights.hpp"

#include <fmt/format.h>

#include <editgauge/checkpoint.hpp>
#include <editgauge/context.hpp>
#include <map>
#include <optional>

namespace editgauge::lpips {
namespace {

namespace fs = std::filesystem;

struct Published {
  const char* backbone;       ///< torchvision's name for it
  const char* linear_digits;  ///< the first of its SHA-256
};

const Published& published(const std::string& net) {
  static const std::map<std::string, Published> all{{"alex", {"alexnet-owt-7be5be79.pth", "df73285e35b22355"}},
                                                    {"vgg", {"vgg16-397923af.pth", "a78928a0af1e5f0f"}},
                                                    {"squeeze", {"squeezenet1_1-b8a52dc0.pth", "4a5350f23600cb79"}}};
  return all.at(net);
}

/// Beside the backbone, or in its own file if that is a whole LPIPS.
std::optional<std::string> linear_with(const fs::path& model_path, const std::string& net) {
  std::error_code absent;
  const bool is_file = fs::is_regular_file(model_path, absent);
  if (is_file && Checkpoint(model_path).tensors().contains("lin0.model.1.weight")) return model_path;
  const fs::path beside = (is_file ? model_path.parent_path() : model_path) / (net + ".pth");
  return beside != model_path && fs::exists(beside, absent) ? std::optional(beside) : std::nullopt;
}

Json with_backend(Json options, const Options& init_config) {
  if (options.at("backend").is_null()) options["backend"] = init_config.get<std::string>("net");
  return options;
}

bool is_for_our_backend(const Json& options, const std::string& net) { return options.at("backend") == net; }

}  // namespace

std::vector<Option> weights_options() {
  std::vector<Option> options = model_options();
  options.front().help =
      "torchvision's file, a whole LPIPS's state, or a folder with both files (torch's cache if unset)";
  options.insert(
      options.begin(),
      {.name = "net", .help = "the backbone", .default_value = "alex", .choices = {"alex", "vgg", "squeeze"}});
  options.push_back({.name = "linear",
                     .type = OptionType::group,
                     .help = "the linear layers, if they are not with the backbone (downloaded if unset)",
                     .members = model_options()});
  return options;
}

Options backbone_options(const Options& init_config) {
  const auto net = init_config.get<std::string>("net");
  Json options = with_backend(init_config.json(), init_config);
  if (!is_for_our_backend(options, net)) return Options(options);
  const std::string name = published(net).backbone;
  std::error_code absent;
  if (!init_config.has("model_path")) {
    options["model_path"] = "https://download.pytorch.org/models/" + name;
  } else if (const fs::path inside = fs::path(init_config.get<std::string>("model_path")) / name;
             fs::exists(inside, absent)) {
    options["model_path"] = inside;
  }
  return Options(options);
}

Options linear_options(const Options& init_config) {
  const auto net = init_config.get<std::string>("net");
  Json options = with_backend(init_config.group("linear").json(), init_config);
  if (!is_for_our_backend(options, net) || !options.at("model_path").is_null()) return Options(options);
  std::optional<std::string> path;
  if (init_config.has("model_path")) path = linear_with(init_config.get<std::string>("model_path"), net);
  options["model_path"] =
      path.value_or(fmt::format("https://raw.githubusercontent.com/richzhang/PerceptualSimilarity/master/lpips/weights/"
                                "v0.1/{0}.pth#lpips-{0}-{1}.pth",
                                net, published(net).linear_digits));
  return Options(options);
}

}  // namespace editgauge::lpips
