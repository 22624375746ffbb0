#include "shell.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

struct Shelved : Shell {
  Shelved() { shelve("half.png"); }

  /// The rows of pairs.jsonl with their images inside, and a row whose edit is no image.
  void shelve(const std::string& edit) const {
    const auto cell = [&](const std::string& name) {
      const std::string bytes = read_file(folder / name);
      return Json::binary({bytes.begin(), bytes.end()});
    };
    const Json rows{{{"key", "boxed"}, {"ref", cell("ref.png")}, {"edited", cell(edit)}, {"coords", {0, 0, 20, 20}}},
                    {{"ref", cell("ref.png")}, {"edited", "../half.png"}, {"mask", cell("ref.png")}},
                    {{"ref", cell("ref.png")}, {"edited", cell("pairs.jsonl")}}};
    std::string bytes;
    Json::to_cbor(rows, bytes);
    folder.write("data/set.shelf", bytes);
  }

  [[nodiscard]] Outcome with_reader(const std::string& arguments) const {
    return editgauge(arguments + plugins("shelf"));
  }

  std::string run = "run configs/pixel.yaml --pairs data/set.shelf --out run ";
};

TEST_CASE_FIXTURE(Shelved, "a plugin's rows are scored from the images in their cells, and cached by those") {
  REQUIRE(with_reader(run + "--set dataset.reader_options.task=mine").status == 0);
  const std::vector<Json> results = read_json_lines(folder / "run/results.jsonl");
  CHECK(results.at(0)["scores"]["l1"] == 0.125);
  CHECK(results.at(0)["meta"]["task"] == "mine");
  CHECK(results.at(1)["key"] == "2");
  CHECK(results.at(1)["scores"]["l1"] == 0.5);
  CHECK(to_text(results.at(2)["nulls"]) == Has("failed", "set.shelf#shelf:2.edited"));

  shelve("ref.png");
  REQUIRE(with_reader(run).status == 0);
  CHECK(read_json_lines(folder / "run/results.jsonl").at(0)["scores"]["l1"] == 0);
  CHECK(read_json(folder / "run/summary.json")["work"]["pairs_cached"] == 1);
}

TEST_CASE_FIXTURE(Shelved, "a reader that crashes on a reference costs that pair alone") {
  folder.write("data/crash", "");
  REQUIRE(with_reader(run).status == 0);
  const std::vector<Json> results = read_json_lines(folder / "run/results.jsonl");
  CHECK(to_text(results.at(0)["nulls"]) == Has("crashed"));
  CHECK(results.at(1)["scores"]["l1"] == 0.5);
}

TEST_CASE_FIXTURE(Shelved, "merge refuses a shard from before its dataset changed") {
  std::ignore = with_reader(run + "--shard 0/2");
  shelve("ref.png");
  std::ignore = with_reader(run + "--shard 1/2");
  CHECK(refusal("merge run --out run") == Has("an earlier", "set.shelf", "--shard 0/2"));
}

TEST_CASE_FIXTURE(Shelved, "pipes describes a reader, and a run without it says how to load it") {
  CHECK(with_reader("pipes shelf").out == Has(".shelf", "task"));
  CHECK(refusal(run) == Has("not UTF-8", "--plugin-dir"));
}

TEST_CASE_FIXTURE(Shelved, "check and report reach the images in cells") {
  CHECK(with_reader("check configs/pixel.yaml --pairs data/set.shelf").out ==
        Has("unreadable_image", "shelf:2.edited"));
  REQUIRE(with_reader(run + "--limit 2").status == 0);
  CHECK(with_reader("report run --out report.html").errors.find("lacks an image") == std::string::npos);
  CHECK(editgauge("report run --out report.html").errors ==
        Has("lacks an image", "unknown reader 'shelf'", "--plugin-dir"));
}

TEST_CASE_FIXTURE(Shelved, "a reader is named where the suffix does not tell, and its options are checked") {
  fs::rename(folder / "data/set.shelf", folder / "data/set");
  const std::string command = "run configs/pixel.yaml --pairs data/set --out run" + plugins("shelf");
  CHECK(editgauge(command + " --set dataset.reader=shelf").status == 0);
  CHECK(refusal(command + " --set dataset.reader=shelve") == Has("unknown reader", "'shelf'"));
  CHECK(refusal(command + " --set dataset.reader=shelf --set dataset.reader_options.tusk=a") == Has("tusk", "'task'"));
  CHECK(refusal(command + " --set dataset.reader_options.task=a") == Has("set dataset.reader"));
  folder.write("data/set", "no shelf");
  CHECK(refusal(command + " --set dataset.reader=shelf") == Has("data/set: the reader shelf"));
}

}  // namespace
}  // namespace editgauge::test
