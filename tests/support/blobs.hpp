#pragma once

#include "shell.hpp"
#include "support/text.hpp"

namespace editgauge::test {

/// Has field.png, of 120x80, with the squares below. blobs.yaml searches it in six tiles with the fixture `blobs`.
struct BlobShell : Shell {
  BlobShell() {
    folder.write("field.png", picture(size, squares));
    folder.write("blobs.yaml", R"(
search:
  backend: blobs
  passes: [{tile: 60, overlap: 20, grid: 10}]
  gates: {min_area: 30, max_area: 400}
metric_configs:
  count_change: &entry {pipe_name: objects-pipe, init_config: "${search}"}
  object_recall: *entry
)");
  }

  /// The summary that an `objects` command prints, which must succeed.
  Json objects(const std::string& arguments) {
    const Outcome outcome = editgauge("objects " + arguments + " --json");
    REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
    said = outcome.errors;
    return Json::parse(outcome.out);
  }

  Json find(const std::string& options = "") { return objects("find blobs.yaml field.png --out out " + options); }

  [[nodiscard]] Json annotations() const { return read_json(folder / "out/proposals.json").at("annotations"); }

  [[nodiscard]] std::vector<cv::Rect> boxes() const {
    std::vector<cv::Rect> found;
    for (const Json& annotation : annotations()) {
      const Json& box = annotation.at("bbox");
      found.emplace_back(box.at(0), box.at(1), box.at(2), box.at(3));
    }
    return found;
  }

  const cv::Size size{120, 80};
  /// The second crosses a tile's edge, and the last touches the image's.
  const std::vector<cv::Rect> squares{{10, 10, 12, 12}, {54, 12, 12, 12}, {30, 50, 12, 12}, {108, 68, 12, 12}};
  const Variable plugin_path{"EDITGAUGE_PLUGIN_PATH", fixture("blobs")};
  std::string said;
};

}  // namespace editgauge::test
