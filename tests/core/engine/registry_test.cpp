#include "registry/registry.hpp"

#include "helpers.hpp"

namespace editgauge::test {
namespace {

Registry registry_with(const fs::path& folder) { return Registry(std::vector{folder}); }

/// The built-in pipes must have survived it, and a pipe that is then not found must bring it up again.
std::string problem_with(const fs::path& folder) {
  const Registry registry = registry_with(folder);
  REQUIRE(registry.problems().size() == 1);
  CHECK(registry.pipe("sam-pipe").declaration.metrics.front().name == "iou");
  CHECK(error_of([&] { std::ignore = registry.pipe("unfinished-pipe"); }) ==
        Has("unknown pipe", registry.problems().front()));
  return registry.problems().front();
}

std::string error_scoring(const std::string& entries) {
  return error_of([&] { const Scorer scorer(entries); });
}

TEST_CASE("a plugin of another ABI is refused with the field and both values before its code runs") {
  CHECK(problem_with(fixture("other_abi")) ==
        Has("other_abi.so", "built with SDK 0", "runs with SDK " EDITGAUGE_SDK_ABI, "rebuild"));
  CHECK(problem_with(fixture("other_libtorch")) == Has("built with LibTorch 2.4", "runs with LibTorch 2.10"));
}

TEST_CASE("a library without an entry point is reported") {
  CHECK(problem_with(fixture("no_entry_point")) == Has("no_entry_point.so", "no entry point", "EDITGAUGE_PLUGIN"));
}

TEST_CASE("a plugin with an unresolved symbol is reported with the loader's message") {
  CHECK(problem_with(fixture("unresolved_symbol")) ==
        Has("unresolved_symbol.so", "undefined symbol: function_of_a_missing_library;"));
}

TEST_CASE("a file that is no library or a link to nowhere is reported") {
  const Folder folder;
  folder.write("text/notes.so", std::string(100, 'x'));
  CHECK(problem_with(folder / "text") == Has("notes.so", "invalid ELF header"));
  fs::create_symlink(folder / "moved.so", folder / "link.so");
  CHECK(problem_with(folder.path()) == Has("link.so", "No such file"));
}

TEST_CASE("a plugin that is cut short is reported and does not crash the loader") {
  const Folder folder;
  const std::string whole = read_file(fixture("scripted_pipe") / "scripted_pipe.so");
  folder.write("half_copied.so", whole.substr(0, whole.size() / 4));
  CHECK(problem_with(folder.path()) == Has("half_copied.so", "truncated"));
}

TEST_CASE("a plugin that throws while it declares offers nothing") {
  CHECK(problem_with(fixture("throwing_declaration")) == Has("throwing_declaration.so", "Oddity"));
}

TEST_CASE("two plugins with one key are an error that names both") {
  const Has both("'pixel-pipe'", "duplicate_key.so", "pixel_pipe.so");
  CHECK(problem_with(fixture("duplicate_key")) == both);
  CHECK(error_of([] { std::ignore = registry_with(fixture("duplicate_key")).pipe("pixel-pipe"); }) == both);
}

TEST_CASE("a pipe whose constructor throws stops the run and names the entry") {
  const auto constructing = [](const std::string& order) {
    return error_scoring("told: {pipe_name: scripted-pipe, init_config: {constructor: " + order + "}}");
  };
  CHECK(constructing("throw") == "test.yaml:1: told (scripted-pipe): as ordered");
  CHECK(constructing("throw oddly") == Has("told (scripted-pipe)", "NotAnException"));
}

TEST_CASE("a broken plugin that the config does not need is a warning") {
  Log log;
  const Pipeline pipeline(parse_config("metric_configs: {l1: {pipe_name: pixel-pipe}}", "c.yaml"),
                          {.plugin_folders = {fixture("other_abi")}}, log);
  CHECK(log.warnings == Has("other_abi.so"));
}

TEST_CASE("plugins are found through the variable and once each and never in the working directory") {
  const fs::path before = fs::current_path();
  fs::current_path(fixture("no_entry_point"));
  const Variable path("EDITGAUGE_PLUGIN_PATH", fmt::format(":{0}::{0}/.", fixture("scripted_pipe").string()));
  const Registry registry;
  fs::current_path(before);
  CHECK(registry.pipe("scripted-pipe").library.filename() == "scripted_pipe.so");
  CHECK(registry.problems().empty());
}

TEST_CASE("a plugin folder that is not there is reported") {
  CHECK(error_of([] { registry_with("/no/such/folder"); }) == Has("/no/such/folder", "--plugin-dir"));
  const Variable path("EDITGAUGE_PLUGIN_PATH", "/no/such/folder");
  CHECK(Registry().problems().at(0) == Has("/no/such/folder", "No such file"));
}

TEST_CASE("a library with a manifest is opened only when its back end is asked for") {
  const Folder folder;
  fs::copy(fixture("unresolved_symbol") / "unresolved_symbol.so", folder / "lazy.so");
  folder.write("lazy.backends.yaml",
               "format_version: 1\nbackends: [{interface: segmenter, key: lazy, known_tensors: [grid]}]");
  Registry registry = registry_with(folder.path());
  CHECK(registry.problems().empty());
  CHECK(registry.backend_key_for("segmenter", Checkpoint(data_file("checkpoints/plain.pt"))) == "lazy");
  CHECK(error_of([&] { registry.backend("segmenter", "lazy"); }) == Has("lazy.so", "undefined symbol"));
}

TEST_CASE("a manifest that does not match its library is reported") {
  const Folder folder;
  fs::copy(testing::fake_segmenter_folder() / "fake_backend.so", folder / "fake.so");
  folder.write("fake.backends.yaml", "format_version: 1\nbackends: [{interface: segmenter, key: other}]");
  CHECK(error_of([&] { registry_with(folder.path()).backend("segmenter", "other"); }) ==
        Has("fake.backends.yaml", "does not declare"));
  folder.write("fake.backends.yaml", "format_version: 2");
  CHECK(problem_with(folder.path()) == Has("fake.backends.yaml:1:", "format_version"));
}

TEST_CASE("the metric is the one named or else the entry's name and nothing is guessed") {
  CHECK(Scorer("region_iou: {pipe_name: sam-pipe, init_config: {backend: fake}}").pipeline.entries()[0].metric->name ==
        "iou");
  CHECK(Scorer("psnr: {pipe_name: pixel-pipe, metric: l1}").pipeline.entries()[0].metric->name == "l1");
  CHECK(error_scoring("bg_psnr: {pipe_name: pixel-pipe}") ==
        Has("test.yaml:1: Unsupported metric: bg_psnr", "psnr, mse, l1", "Set `metric`"));
  CHECK(error_scoring("psnr: {pipe_name: pixel-pipe, metric: ssim}") == Has("Unsupported metric: ssim"));
  CHECK(error_scoring("psnr: {pipe_name: pixel_pipe}") == Has("test.yaml:1:", "Did you mean 'pixel-pipe'?"));
  CHECK(error_scoring("psnr: {pipe_name: pixel-pipe, runtime_params: {win_size: 7}}") == Has("unknown key 'win_size'"));
}

TEST_CASE("a fault in any entry is found before any model is looked for") {
  CHECK(
      error_scoring("iou: {pipe_name: sam-pipe, init_config: {model_path: /gone.pt}}, typo: {pipe_name: pixel-pipe}") ==
      Has("Unsupported metric"));
  CHECK(error_scoring("iou: {pipe_name: sam-pipe, init_config: {model_path: /gone.pt, device: gpu}}") ==
        Has("'gpu'", "cuda:N"));
  CHECK(error_scoring("iou: {pipe_name: sam-pipe}") == Has("test.yaml:1:", "model_path"));
  CHECK(error_scoring("iou: {pipe_name: sam-pipe, init_config: {backend: fak}}") == Has("Did you mean 'fake'?"));
}

}  // namespace
}  // namespace editgauge::test
