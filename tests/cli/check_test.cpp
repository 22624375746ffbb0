#include "shell.hpp"

namespace editgauge::test {
namespace {

/// Each kind's count.
Json kinds_in(const Outcome& outcome) {
  const Json report = Json::parse(outcome.out);
  Json kinds = Json::object();
  for (const Json& finding : report["findings"]) kinds[finding["kind"].get<std::string>()] = finding["count"];
  return kinds;
}

TEST_CASE_FIXTURE(Shell, "check passes with warnings and says what it looked at") {
  const Outcome outcome = editgauge("check configs/pixel.yaml");
  CHECK(outcome.status == 0);
  CHECK(outcome.out ==
        "warning no_boxes (1): entries that need boxes would be not applicable\n"
        "    bare\n"
        "Checked 2 pairs and 2 images: 0 errors, 1 warning\n");
}

TEST_CASE_FIXTURE(Shell, "check finds every fault of the pairs in one go with the errors first") {
  folder.write("cut.png", read_file(folder / "ref.png").substr(0, 60));
  folder.write("wide.png", picture({80, 30}));
  std::string table =
      "key,ref,edited,coords,taks\n"
      "wide,ref.png,wide.png,0 0 45 10,color\n"
      "twice,ref.png,cut.png,0 0 9 9\n"
      "twice,ref.png,cut.png,50 50 60 60\n"
      "short,ref.png,half.png,1 2 3\n"
      "same,ref.png,ref.png,0 0 9 9\n";
  for (int i = 0; i < 7; ++i) table += fmt::format("gone{0},ref.png,gone{0}.png,0 0 9 9\n", i);
  folder.write("bad.csv", table);

  const Outcome outcome = editgauge("check configs/pixel.yaml --pairs bad.csv --json");
  CHECK(outcome.status == 1);
  CHECK(kinds_in(outcome) == Json{{"repeated_key", 1},
                                  {"unreadable_image", 1},
                                  {"no_usable_box", 1},
                                  {"malformed_row", 1},
                                  {"missing_image", 7},
                                  {"advice", 1},
                                  {"box_outside", 1},
                                  {"resized", 1},
                                  {"aspect_changed", 1},
                                  {"unusable_box", 1},
                                  {"same_file", 1}});
  CHECK(editgauge("check configs/pixel.yaml --pairs bad.csv").out ==
        Has("cut.png: the file is truncated", "gone4.png\n    and 2 more\n"));
}

TEST_CASE_FIXTURE(Shell, "check finds every fault of the config and the models and goes on to the pairs") {
  folder.write("c.yaml",
               "metric_configs:\n"
               "  l2: {pipe_name: pixel-pipe}\n"
               "  l1: {pipe_name: pixle-pipe}\n"
               "  iou: {pipe_name: sam-pipe, init_config: {model_path: gone.pt}}\n"
               "  region_iou: {pipe_name: sam-pipe, init_config: {model_path: nobody/nothing}}\n");
  const Outcome outcome =
      editgauge("check c.yaml --pairs pairs.jsonl --json", "export HF_HUB_OFFLINE=0 HF_ENDPOINT=unused://;");
  CHECK(outcome.status == 1);
  CHECK(kinds_in(outcome) == Json{{"config", 2}, {"model", 1}, {"not_downloaded", 1}, {"no_boxes", 1}});
  CHECK(refusal("check gone.yaml") == Has("gone.yaml"));
}

TEST_CASE_FIXTURE(Shell, "check foresees the nulls of a run on pairs with masks and roles") {
  folder.write("black.png", picture({40, 30}));
  const auto both = [&](const std::string& cells, const std::string& view) {
    folder.write("m.csv", "ref,edited,mask,coords,roles\nref.png,half.png," + cells);
    folder.write("c.yaml",
                 "dataset: {path: m.csv}\nmetric_configs: {l1: {pipe_name: pixel-pipe, scope: edit_area" + view + "}}");
    std::ignore = editgauge("run c.yaml --out out");
    const Json null = read_json_lines(folder / "out/results.jsonl")[0]["nulls"].value("l1", Json{{"kind", "scored"}});
    return null["kind"].get<std::string>() + " " + kinds_in(editgauge("check c.yaml --json")).dump();
  };
  CHECK(both("ref.png,9 9 1 1", "") == R"(scored {"unusable_box":1})");
  CHECK(both("ref.png,0 0 9 9", ", role: edit") == "scored {}");
  CHECK(both("ref.png,", ", role: keep") == R"(not_applicable {"no_roles":1})");
  CHECK(both(",0 0 9 9,edit", ", role: keep") == R"(not_applicable {"no_roles":1})");
  CHECK(both("ref.png,9 9 1 1,keep", ", role: keep") == R"(failed {"no_usable_box":1,"unusable_box":1})");
  CHECK(both("black.png,", "") == R"(not_applicable {"empty_mask":1})");
}

TEST_CASE_FIXTURE(Shell, "check and run both notice boxes of another convention") {
  folder.write("unit.csv", "ref,edited,coords\nref.png,half.png,0 0 0.5 0.5\n");
  CHECK(editgauge("check configs/pixel.yaml --pairs unit.csv").out == Has("error box_convention", "box_units to unit"));
  CHECK(refusal("run configs/pixel.yaml --pairs unit.csv --out night") == Has("unit.csv", "box_units to unit"));
  CHECK(editgauge("run configs/pixel.yaml --pairs unit.csv --out night --set dataset.box_units=pixels").errors ==
        Has("warning: unit.csv", "xyxy in unit"));
  const Outcome declared =
      editgauge("run configs/pixel.yaml --pairs unit.csv --out night --quiet --set dataset.box_units=unit");
  CHECK(declared.errors.empty());
  CHECK(read_json_lines(folder / "night/inputs.jsonl")[0]["coords"].dump() == "[[0,0,20,15]]");
}

TEST_CASE_FIXTURE(Shell, "boxes that may be in another convention are not scored until it is declared") {
  const auto run = [&](const std::string& field, const std::string& boxes, const std::string& options = "") {
    folder.write("b.jsonl", fmt::format(R"({{"ref": "big.png", "edited": "big.png", "{}": {}}})", field, boxes));
    const Outcome outcome = editgauge("run configs/pixel.yaml --pairs b.jsonl --out night --quiet " + options);
    return outcome.status == 2 ? outcome.errors
                               : outcome.errors + read_json_lines(folder / "night/inputs.jsonl")[0]["coords"][0].dump();
  };
  folder.write("big.png", picture({400, 300}));
  CHECK(run("bbox", "[10, 20, 100, 200]") == Has("error", "set dataset.box_format to xyxy or xywh"));
  CHECK(run("bbox", "[10, 20, 100, 200]", "--set dataset.box_format=xywh") == "[10,20,110,220]");
  CHECK(run("bbox", "[200, 20, 390, 200]") == "[200,20,390,200]");
  CHECK(run("coords", "[[90,90,50,50], [200,9,50,50], [9,200,50,50], [9,9,50,50], [9,8,50,50]]") ==
        Has("error", "as xywh"));

  const std::string label_studio = "[[12.5,10,25,50], [1.5,2,3,4], [2.5,2,3,4], [3.5,2,9,4], [4.5,2,9,4]]";
  CHECK(run("coords", label_studio) == Has("error", "box_units to percent"));
  CHECK(run("coords", "[[12.5,10,100.4,50], [0,0,100,100]]") == Has("error", "box_units to percent"));
  CHECK(run("coords", "[[0.1,0.2,1.02,0.5], [9,9,200,200]]") == Has("error", "box_units to unit"));
  CHECK(run("coords", "[[12.5,10,90,50], [9,9,200,200]]") == "[12.5,10,90,50]");
  CHECK(run("coords", label_studio, "--set dataset.box_format=xywh --set dataset.box_units=percent") ==
        "[50,30,150,180]");
}

TEST_CASE_FIXTURE(Shell, "boxes that cover no pixel do not make the whole picture a background") {
  const Outcome outcome = editgauge(
      "score ref.png half.png --box 0.2,0.2,0.6,0.6 --config configs/pixel.yaml --set "
      "metric_configs.l1.scope=unedit_area");
  CHECK(outcome.out == Has("null", "the boxes cover no pixel"));
}

TEST_CASE_FIXTURE(Shell, "check sees unequal coords and edited_coords") {
  folder.write("u.csv", "ref,edited,coords,edited_coords\nref.png,half.png,0 0 9 9; 1 1 9 9,0 0 9 9\n");
  CHECK(editgauge("check configs/pixel.yaml --pairs u.csv").out ==
        Has("warning unequal_boxes", "2 coords and 1 edited_coords"));
  const Outcome outcome =
      editgauge("check configs/fake.yaml --pairs u.csv --set metric_configs.iou.metric=presence" + with_fake());
  CHECK(outcome.status == 1);
  CHECK(outcome.out == Has("error unequal_boxes"));
}

TEST_CASE_FIXTURE(Shell, "keys that have no effect are reported") {
  folder.write("c.yaml", fmt::format("expert_configs: {{model: a}}\nname: ${{env:USER:me}}\n"
                                     "dataset: {{path: pairs.jsonl, decoding: stored, background: [0, 0, 0]}}\n"
                                     "metric_configs: {{{}}}\n",
                                     fake_iou));
  const std::string arguments = "c.yaml --set metric_configs.iou.scope=edit_area" + with_fake();
  const Has all("c.yaml:1: expert_configs, name have no effect", "c.yaml:3: dataset.background has no effect",
                "scope has no effect on iou");
  CHECK(editgauge("check " + arguments).out == all);
  CHECK(editgauge("run --out night --quiet " + arguments).errors == all);
  CHECK(editgauge("check configs/pixel.yaml --set metric_configs.l1.scope=all --set metric_configs.l1.role=keep").out ==
        Has("role has no effect on l1"));
}

}  // namespace
}  // namespace editgauge::test
