#include "nights.hpp"

namespace editgauge::test {
namespace {

std::string source(const std::string& name) { return read_file(fs::path(EDITGAUGE_SOURCE_FOLDER) / name); }

std::string block_from(const std::string& page, const std::string& first_line) {
  const std::size_t start = page.find(first_line);
  return page.substr(start, page.find("```", start) - start);
}

TEST_CASE("the code in the manual is the code that is compiled") {
  for (const char* file : {"pipe.cpp", "test.cpp", "CMakeLists.txt"})
    CHECK_MESSAGE(source("docs/guide/plugins.md") == Has(source(std::string("plugins/example/") + file)), file);
  CHECK(source("docs/guide/preparers.md") == Has(source("plugins/example_preparer/preparer.cpp")));
  CHECK(source("docs/guide/plugins.md") == Has(source("tests/examples/brightness.cpp")));
  CHECK(source("docs/guide/readers.md") == Has(source("tests/examples/album.cpp")));
  CHECK(source("docs/guide/library.md") == Has(source("tests/examples/library.cpp")));
}

TEST_CASE_FIXTURE(Shell, "the reference page and the schema are those of the declarations") {
  CHECK_MESSAGE(editgauge("pipes --markdown").out == source("docs/reference/pipes.md"), "run `make docs`");
  CHECK_MESSAGE(editgauge("schema --markdown").out == source("docs/reference/config-keys.md"), "run `make docs`");
  CHECK_MESSAGE(editgauge("schema").out == source("configs/schema.json"), "run `make docs`");
  CHECK(editgauge("pipes scripted-pipe --markdown" + plugins("scripted_pipe")).out ==
        Has("| factor | number; default 1 |"));
  CHECK(editgauge("schema" + plugins("scripted_pipe")).out == Has("scripted-pipe", "milliseconds"));
}

TEST_CASE_FIXTURE(Shell, "the tutorial's commands do what it says") {
  const std::string page = source("docs/guide/tutorial.md");
  fs::copy(fs::path(EDITGAUGE_SOURCE_FOLDER) / "configs/demo", folder.path(),
           fs::copy_options::recursive | fs::copy_options::skip_existing);
  folder.write("pairs.jsonl", block_from(page, R"({"key": "dog")"));
  std::string config = block_from(page, "metric_configs:");
  const std::string weights = "model_path: facebook/sam2.1-hiera-tiny";
  folder.write("config.yaml", config.replace(config.find(weights), weights.size(), "backend: fake"));
  folder.write("steps.sh", block_from(page, "editgauge check") +
                               block_from(page, "editgauge run config.yaml --pairs pairs.jsonl --edited"));

  const Variable plugins("EDITGAUGE_PLUGIN_PATH", testing::fake_segmenter_folder());
  const Variable path("PATH", fs::path(EDITGAUGE_PROGRAM).parent_path().string() + ":/usr/bin:/bin");
  const Outcome outcome = wait_for(start_program("sh", "-e steps.sh"));
  CHECK_MESSAGE(outcome.status == 1, outcome.errors);
  for (const std::string& text : {page, outcome.out}) CHECK(text == Has("background_psnr   23.07", "0.000 to 95.30"));
  CHECK(outcome.out == Has("identical edits rose from 0 to 3 of 3"));
}

TEST_CASE_FIXTURE(NightShell, "the manual's nightly script passes a good night and fails a poor one") {
  const std::string page = source("docs/guide/nightly.md");
  std::string config = block_from(page, "dataset:");
  const std::string weights = "model_path: facebook/sam2.1-hiera-tiny";
  folder.write("config.yaml", config.replace(config.find(weights), weights.size(), "backend: fake"));
  fs::permissions(folder.write("nightly.sh", block_from(page, "#!/bin/sh")), fs::perms::owner_all);
  write_edits("release", std::vector(10, 35));
  write_edits("poor", std::vector(10, 25));
  write_edits("good", std::vector(10, 37));
  std::string pairs;
  for (int i = 0; i < 10; ++i)
    pairs += to_text({{"key", i}, {"ref", fmt::format("ref/{}.png", i)}, {"coords", {0, 0, 60, 48}}}) + '\n';
  folder.write("pairs.jsonl", pairs);
  fs::create_directories(folder / "runs/2020-01-01");  // A night that was killed.

  const Variable plugins("EDITGAUGE_PLUGIN_PATH", testing::fake_segmenter_folder());
  const Variable path("PATH", fs::path(EDITGAUGE_PROGRAM).parent_path().string() + ":/usr/bin:/bin");
  REQUIRE(editgauge("run config.yaml --edited release --out baseline").status == 0);
  CHECK(wait_for(start_program("./nightly.sh", "good")).status == 0);
  CHECK(wait_for(start_program("./nightly.sh", "release")).status == 1);
  const Outcome outcome = wait_for(start_program("./nightly.sh", "poor"));
  CHECK(outcome.status == 1);
  CHECK(outcome.errors == Has("report.html"));
  CHECK(read_file(folder / "gate.md") == Has("region_iou is worse"));
  CHECK(wait_for(start_program("./nightly.sh", "gone/edits")).status == 2);
  CHECK_FALSE(fs::exists(folder / "gate.md"));
}

}  // namespace
}  // namespace editgauge::test
