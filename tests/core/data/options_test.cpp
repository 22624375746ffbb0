#include "config/bind.hpp"
#include "config/yaml.hpp"
#include "helpers.hpp"
#include "registry/declaration.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

std::vector<Option> every_type() {
  return {{.name = "on", .type = OptionType::boolean, .default_value = false},
          {.name = "size", .type = OptionType::integer, .default_value = 7, .range = {1, 99}},
          {.name = "sigma", .type = OptionType::number, .range = {.lowest = 0}},
          {.name = "colour", .type = OptionType::numbers, .range = {0, 255}},
          {.name = "net", .choices = {"alex", "vgg"}},
          {.name = "table", .type = OptionType::path},
          {.name = "nets", .type = OptionType::texts, .choices = {"alex", "vgg"}},
          {.name = "steps",
           .type = OptionType::groups,
           .members = {{.name = "side", .type = OptionType::integer, .default_value = 3}, {"file", OptionType::path}}},
          {.name = "sam", .type = OptionType::group, .members = model_options()}};
}

Options bound(const std::string& init, const std::string& defaults = "", const fs::path& folder = "/configs") {
  const std::vector layers{Setting(parse_yaml(init, {"init.yaml", folder})),
                           Setting(parse_yaml(defaults, {"defaults.yaml", "/defaults"}))};
  return bind_options(every_type(), layers);
}

std::string error_binding(const std::string& init, const std::string& defaults = "") {
  return error_of([&] { bound(init, defaults); });
}

TEST_CASE("options take the types that they declare") {
  const Options options =
      bound("{on: Yes, size: +11, sigma: 1e-3, colour: [0, 127.5], net: vgg, table: t.csv, sam: {revision: 1e5}}");
  CHECK(options.get<bool>("on"));
  CHECK(options.get<int>("size") == 11);
  CHECK(options.get<double>("sigma") == 0.001);
  CHECK(options.get<std::vector<double>>("colour") == std::vector{0.0, 127.5});
  CHECK(options.get<std::string>("net") == "vgg");
  CHECK(options.get<std::string>("table") == "/configs/t.csv");
  CHECK(options.group("sam").get<std::string>("revision") == "1e5");
}

TEST_CASE("init_config lies over default_config at every depth and the declared defaults under both") {
  const Options options = bound("{net: alex, sigma: , sam: {device: cpu}}",
                                "{net: '${not.used}', sigma: 2, sam: {device: cuda, model_path: m.pt}}");
  CHECK(options.get<std::string>("net") == "alex");
  CHECK(options.get<double>("sigma") == 2);
  CHECK(options.get<int>("size") == 7);
  CHECK(options.group("sam").get<std::string>("device") == "cpu");
  CHECK(options.group("sam").get<std::string>("model_path") == "/defaults/m.pt");
  CHECK(options.group("sam").get<std::string>("precision") == "auto");
  CHECK_FALSE(options.has("table"));
}

TEST_CASE("a list of groups has each one checked and filled in, and is known by its files' content") {
  const Folder folder;
  folder.write("a.txt", "abc");
  const Options options =
      bound("{nets: [VGG], steps: [{side: 5}, {file: a.txt}]}", "steps: [{side: 9}]", folder.path());
  CHECK(options.get<std::vector<std::string>>("nets") == std::vector<std::string>{"vgg"});
  REQUIRE(options.groups("steps").size() == 2);
  CHECK(options.groups("steps")[0].get<int>("side") == 5);
  CHECK(options.groups("steps")[1].get<int>("side") == 3);
  CHECK(plain_text(by_content("x", every_type(), options, true).at("x.steps.1.file")).starts_with("ba7816bf"));
  CHECK(bound("{}").groups("steps").empty());
  CHECK(error_binding("steps: [{}, {sid: 1}]") == Has("unknown key 'sid' in steps[1]", "'side'"));
  CHECK(error_binding("steps: {side: 1}") == Has("steps must be a list"));
  CHECK(error_binding("nets: [alex, lenet]") == Has("nets[1] cannot be 'lenet'"));
}

TEST_CASE("a value that does not fit its option says what would") {
  CHECK(error_binding("size: 1.5") == Has("init.yaml:1:", "size must be a whole number from 1 to 99, but is '1.5'"));
  CHECK(error_binding("size: 100") == Has("from 1 to 99"));
  CHECK(error_binding("sigma: nan") == Has("a number from 0 up"));
  CHECK(error_binding("colour: [1, 256]") == Has("colour[1]", "from 0 to 255"));
  CHECK(error_binding("colour: red") == Has("must be a list"));
  CHECK(error_binding("on: maybe") == Has("true or false"));
  CHECK(error_binding("net: vg") == Has("Did you mean 'vgg'?"));
  CHECK(error_binding("", "\nsam: {devcie: cpu}") == Has("defaults.yaml:2:", "Did you mean 'device'?"));
}

TEST_CASE("a required option must be set") {
  const std::vector<Option> declared{{.name = "table", .help = "the look-up table", .required = true}};
  const std::vector layers{Setting(parse_yaml("{}", {"c.yaml"}))};
  CHECK(error_of([&] { bind_options(declared, layers); }) == Has("c.yaml:1:", "table must be set (the look-up table)"));
}

TEST_CASE("a model_path is a Hub id only if it looks like one and no such file is there") {
  const Folder folder;
  folder.write("models/sam/model.safetensors", "");
  const auto model_path = [&](const std::string& text) {
    return bound("sam: {model_path: " + text + "}", "", folder.path()).group("sam").get<std::string>("model_path");
  };
  CHECK(model_path("facebook/sam2.1-hiera-tiny") == "facebook/sam2.1-hiera-tiny");
  CHECK(model_path("models/sam") == folder / "models/sam");
  CHECK(model_path("models/missing.pt") == folder / "models/missing.pt");
  CHECK(model_path("./facebook/sam") == folder / "facebook/sam");
  CHECK(model_path("~/sam") == home_folder() / "sam");
}

TEST_CASE("reading an option that was not declared is an error") {
  CHECK(error_of([] { std::ignore = bound("").get<int>("sise"); }) == Has("'sise'", "does not declare"));
  CHECK(error_of([] { std::ignore = bound("").get_or("sise", 0); }) == Has("'sise'", "does not declare"));
  CHECK(error_of([] { std::ignore = Options(Json{{"gain", 2.7}}).get<int>("gain"); }) == Has("as an integer"));
  CHECK(error_of([] { std::ignore = bound("").get<double>("sigma"); }) == Has("'sigma'", "set it"));
}

TEST_CASE("a declaration that could not be used is refused") {
  const auto error_declaring = [](const PipeDeclaration& declaration) {
    return error_of([&] { check_declaration(declaration); });
  };
  const Metric metric{.name = "m"};
  CHECK(error_declaring({.key = "p", .options = every_type(), .metrics = {metric}}) == "no error");
  CHECK(error_declaring({.metrics = {metric}}) == Has("without a key"));
  CHECK(error_declaring({.key = "p"}) == Has("no metric"));
  CHECK(error_declaring({.key = "my pipe", .metrics = {metric}}) == Has("only letters"));
  CHECK(error_declaring({.key = "p", .metrics = {{.name = "m", .range = {1, 0}}}}) == Has("lowest value first"));
  const Option relative{.name = "table", .type = OptionType::path, .default_value = "table.txt"};
  CHECK(error_declaring({.key = "p", .options = {relative}, .metrics = {metric}}) == Has("table.txt", "does not fit"));
  CHECK(error_declaring({.key = "p", .metrics = {metric, {.name = "n", .aliases = {"m"}}}}) == Has("'m' twice"));
  CHECK(error_declaring({.key = "p", .options = {{.name = "o", .default_value = 3}}, .metrics = {metric}}) ==
        Has("default 3", "'o'"));
}

}  // namespace
}  // namespace editgauge::test
