#include "shell.hpp"

namespace editgauge::test {
namespace {

TEST_CASE_FIXTURE(Shell, "new-plugin writes into the folder itself and overwrites nothing") {
  CHECK(editgauge("new-plugin example_2-pipe .").errors == Has("example_2-pipe --verify"));
  CHECK(read_file(folder / "pipe.cpp") == Has(R"(.key = "example_2-pipe")"));
  CHECK(std::ranges::count(read_file(folder / "pipe.cpp"), '\n') < 50);
  CHECK(editgauge("new-plugin hue").status == 0);
  CHECK(read_file(folder / "hue/config.yaml") == Has("pipe_name: hue-pipe"));
  CHECK(editgauge("new-plugin --backend edges").status == 0);
  CHECK(read_file(folder / "edges/backend.cpp") == Has(R"(<Segmenter>("edges")", "cv::grabCut"));
  CHECK(read_file(folder / "edges/config.yaml") == Has("backend: edges"));

  folder.write("mine/test.cpp", "mine");
  CHECK(refusal("new-plugin hue mine") == Has("mine/test.cpp: it is there already"));
  CHECK(std::distance(fs::directory_iterator(folder / "mine"), {}) == 1);
  CHECK(refusal("new-plugin 'my metric'") == Has("cannot name a plugin"));
  CHECK(refusal("new-plugin sam") == Has("already offers sam-pipe"));
}

TEST_CASE_FIXTURE(Shell, "a shipped config goes by its name unless a file has that name") {
  CHECK(editgauge("run grabcut-iou --pairs pairs.jsonl --out night").out == Has("grabcut_iou"));
  CHECK(editgauge("check grabcut-iou --pairs pairs.jsonl").status == 0);
  fs::copy(folder / "configs/pixel.yaml", folder / "grabcut-iou");
  CHECK(editgauge("run grabcut-iou --pairs pairs.jsonl --out night").out == Has("l1"));
  CHECK(refusal("run sam_iou --out night") == Has("sam_iou: there is no such file", "Did you mean 'sam-iou'"));
  CHECK(refusal("run sam-iou.yaml --out night") == Has("no such file"));
}

TEST_CASE_FIXTURE(Shell, "bash completes commands and options and configs and pipes") {
  folder.write("complete.sh", R"(source <("$1" completion bash)
    COMP_LINE=$2 COMP_POINT=${#2}
    _editgauge "$1" "${2##* }"
    echo "${COMPREPLY[*]}")");
  const auto completions = [&](const std::string& line) {
    return wait_for(start_program("bash", fmt::format("complete.sh '{}' 'editgauge {}'", EDITGAUGE_PROGRAM, line))).out;
  };
  CHECK(completions("comp") == "compare completion\n");
  CHECK(completions("cache ") == "info prune\n");
  CHECK(completions("compare a b --min-") == "--min-effect --min-new\n");
  CHECK(completions("pipes --json sa") == "sam-pipe\n");
  folder.write("sam.yaml", "");
  CHECK(completions("run --out night sam") == "sam.yaml sam-iou sam-iou-tiny\n");
  CHECK(completions("run --out sam") == "\n");
}

}  // namespace
}  // namespace editgauge::test
