#include "compare/formats.hpp"
#include "helpers.hpp"
#include "made_runs.hpp"

namespace editgauge::test {
namespace {

/// Forty references with an edit each. The second night is the first with noise that adds up to nothing.
struct Nights {
  Nights() {
    for (std::size_t i = 0; i < 40; ++i) {
      const double score = 0.5 + 0.01 * static_cast<double>(i);
      add_pair(before, i, {score}).text.task = i < 20 ? "add" : "remove";
      add_pair(after, i, {score + (i % 2 == 0 ? 0.01 : -0.01)}).text.task = before.pairs.back().text.task;
    }
  }

  void move_scores(double change, std::size_t count = 40) {
    for (std::size_t i = 0; i < count; ++i) std::get<double>(after.pairs[i].scores[0]) += change;
  }

  [[nodiscard]] Json json() const { return to_json(compare(before, after, settings)); }
  [[nodiscard]] Json iou() const { return json()["metrics"]["iou"]; }
  [[nodiscard]] std::string text() const { return to_terminal_text(compare(before, after, settings)); }
  [[nodiscard]] bool passes() const { return compare(before, after, settings).passed(); }
  [[nodiscard]] std::string refusal() const {
    return error_of([&] { compare(before, after, settings); });
  }

  StoredRun before = made_run("last");
  StoredRun after = made_run("tonight");
  CompareSettings settings;
};

auto near(const Json& value) { return doctest::Approx(value.get<double>()).epsilon(tolerance::statistics); }

TEST_CASE("a paired difference has SciPy's interval and p-value and in clusters the textbook's interval") {
  const Json expected = read_json(data_file("values.json"))["paired"];
  const auto change = [&](bool in_clusters) {
    StoredRun before = made_run("last");
    StoredRun after = made_run("tonight");
    for (std::size_t i = 0; i < expected["before"].size(); ++i) {
      const std::size_t reference = in_clusters ? expected["clusters"][i].get<std::size_t>() : i;
      add_pair(before, reference, {expected["before"][i].get<double>()});
      add_pair(after, reference, {expected["after"][i].get<double>()});
    }
    return to_json(compare(before, after))["metrics"]["iou"];
  };
  for (const std::size_t end : {0U, 1U}) {
    CHECK(change(false)["ci95"][end].get<double>() == near(expected["ci95"][end]));
    CHECK(change(true)["ci95"][end].get<double>() == near(expected["clustered_ci95"][end]));
  }
  CHECK(change(false)["p_value"].get<double>() == near(expected["p_value"]));
  CHECK(change(false)["detectable_drop"].get<double>() == near(expected["detectable"]));
  CHECK(change(true)["references"] == 4);
}

TEST_CASE_FIXTURE(Nights, "the verdict follows the metric's direction and only worse fails the gate") {
  CHECK(iou()["verdict"] == "no_clear_change");
  CHECK(passes());
  move_scores(-0.05);
  CHECK(iou()["verdict"] == "worse");
  CHECK(iou()["improvement"].get<double>() == doctest::Approx(-0.05));
  CHECK_FALSE(passes());

  after.columns[0].direction = Direction::lower;
  CHECK(iou()["verdict"] == "better");
  CHECK(iou()["difference"].get<double>() == doctest::Approx(-0.05));
  CHECK(iou()["improvement_ci95"][0].get<double>() == near(-iou()["ci95"][1].get<double>()));
  CHECK(text() == Has("The gate passed", "its direction was higher"));

  after.columns[0].direction = Direction::none;
  CHECK(iou()["verdict"] == "changed");
  CHECK(passes());
}

TEST_CASE_FIXTURE(Nights, "a few references that nearly all fall fail the gate however unevenly they do") {
  const Json expected = read_json(data_file("values.json"))["paired"];
  before.pairs.resize(10);
  for (std::size_t i = 0; i < 10; ++i)
    after.pairs[i].scores[0] = *before.pairs[i].value(0) + expected["uneven_falls"][i].get<double>();
  CHECK(iou()["p_value"] >= expected["sign_flip"]);
  CHECK(iou()["p_value"].get<double>() == doctest::Approx(expected["sign_flip_bound"].get<double>()).epsilon(1e-6));
  CHECK(text() == Has("The gate failed", "too many references moved the same way"));
}

TEST_CASE_FIXTURE(Nights, "one pair that collapses does not hide a fall in all the others") {
  for (std::size_t i = 0; i < 40; ++i) after.pairs[i].scores[0] = *before.pairs[i].value(0) - 0.001;
  after.pairs[39].scores[0] = 0.0;
  CHECK(iou()["ci95"][1] > 0);
  CHECK(iou()["verdict"] == "worse");
}

TEST_CASE_FIXTURE(Nights, "another's gain hides neither a task's fall from the gate nor an editor's") {
  move_scores(0.05);
  move_scores(-0.1, 20);
  CHECK(text() == Has("The gate failed", "iou is worse for the task add"));
  for (StoredRun* run : {&before, &after}) {
    for (StoredPair& pair : run->pairs) pair.editor = pair.text.task;
  }
  CHECK(text() == Has("The gate failed", "iou is worse for the editor add"));
}

TEST_CASE_FIXTURE(Nights, "a rise in blank edits fails the gate") {
  for (std::size_t i = 0; i < 10; ++i) after.pairs[i].flags = {"blank"};
  CHECK(text() == Has("The gate failed", "blank edits rose from 0 to 10"));
}

TEST_CASE_FIXTURE(Nights, "edited_coords may move but may not appear where they change a scope") {
  after.pairs[0].edited_boxes = {{1, 1, 9, 9}};
  CHECK(refusal() == "no error");
  for (StoredRun* run : {&before, &after}) run->summary["fingerprint"]["iou"]["scope"] = "unedit_area";
  CHECK(refusal() == Has("--allow-change edited_coords"));
  before.pairs[0].edited_boxes = {{2, 2, 9, 9}};
  CHECK(text() == Has("The gate passed", "edited_coords differ in 1 pair"));
}

TEST_CASE_FIXTURE(Nights, "a drop is traced to its task and its pairs") {
  move_scores(-0.1, 20);
  std::get<double>(after.pairs[7].scores[0]) = 0.3;
  const Json found = iou();
  CHECK(found["by_task"]["add"]["verdict"] == "worse");
  CHECK(found["by_task"]["remove"]["verdict"] == "no_clear_change");
  CHECK(found["fell_most"][0]["key"] == "7");
  CHECK(found["fell_most"].size() == 30);
}

TEST_CASE_FIXTURE(Nights, "a clear drop under --min-effect passes and a named effect outranks the general one") {
  move_scores(-0.05);
  settings.min_effects = {{"", 0.06}};
  CHECK(passes());
  CHECK(text() == Has("under --min-effect"));
  settings.min_effects["iou"] = 0.04;
  CHECK_FALSE(passes());
  settings.min_effects["iuo"] = 1;
  CHECK(refusal() == Has("--min-effect iuo=1", "Did you mean 'iou'"));
}

TEST_CASE_FIXTURE(Nights, "a drop that one metric would fail for does not fail among five") {
  move_scores(-0.0036);  // p is 0.03.
  CHECK_FALSE(passes());
  StoredRun wide_before = made_run("last", {"iou", "b", "c", "d", "e"});
  StoredRun wide_after = made_run("tonight", {"iou", "b", "c", "d", "e"});
  for (std::size_t i = 0; i < 40; ++i) {
    add_pair(wide_before, i, {*before.pairs[i].value(0), 1, 1, 1, 1});
    add_pair(wide_after, i, {*after.pairs[i].value(0), 1, 1, 1, 1});
  }
  CHECK(compare(wide_before, wide_after).passed());
}

TEST_CASE_FIXTURE(Nights, "a small sample says that it cannot tell and what it could detect") {
  CHECK(iou()["too_small_to_tell"] == false);
  settings.min_effects[""] = 0.001;
  CHECK(iou()["too_small_to_tell"] == true);
  settings = {};
  before.pairs.resize(20);
  CHECK(passes());  // Its interval rules out a drop of 5%.
  std::get<double>(after.pairs[0].scores[0]) -= 0.4;
  CHECK(json()["undecided"] == true);
  std::get<double>(after.pairs[0].scores[0]) += 0.4;
  before.pairs.resize(4);
  CHECK(text() == Has("The gate could not tell", "iou has too few pairs to tell",
                      "4 pairs of 4 references could detect a drop of 0.024", "left out: 36 pairs"));
  settings.min_effects[""] = 0.05;
  CHECK(passes());

  move_scores(-0.3);
  for (StoredRun* run : {&before, &after}) {
    for (StoredPair& pair : run->pairs) pair.ref.sha256 = "one";
  }
  CHECK(iou()["ci95"].is_null());
  CHECK(text() == Has("could not tell", "1 reference, no drop can be detected"));
  CHECK(to_junit(compare(before, after)) == Has("<failure message=\"iou has too few pairs"));
}

TEST_CASE_FIXTURE(Nights, "an interval and a detectable drop stay within what the metric's range allows") {
  before.pairs.resize(2);
  after.pairs[0].scores[0] = 0.1;
  after.pairs[1].scores[0] = 0.9;
  CHECK(iou()["ci95"] == Json{-1, 1});
  CHECK(iou()["detectable_drop"].is_null());
}

TEST_CASE_FIXTURE(Nights, "a task that collapses but is too small for a verdict does not pass") {
  for (std::size_t i = 0; i < 3; ++i) after.pairs[i].text.task = "rare";
  CHECK(passes());
  move_scores(0.025);
  for (std::size_t i = 0; i < 3; ++i) std::get<double>(after.pairs[i].scores[0]) -= 0.15 * static_cast<double>(i + 1);
  CHECK(text() == Has("The gate could not tell", "for the task rare, whose 3 pairs fell far more than any other"));
  after.pairs[2] = before.pairs[2];
  CHECK(text() == Has("The gate could not tell", "for the task rare, whose 2 pairs fell far more than any other"));
}

TEST_CASE_FIXTURE(Nights, "runs with other instructions are refused") {
  before.pairs[3].text.instruction = "add a hat";
  after.pairs[3].text.instruction = "add a hat ";
  CHECK(passes());
  after.pairs[3].text.instruction = "remove the dog";
  CHECK(refusal() == Has("the instruction differs in 1 pair, the first being '3'", "--allow-change instruction"));
}

TEST_CASE_FIXTURE(Nights, "a run of the first release is comparable unless its images or masks now read otherwise") {
  Json& entry = after.summary["fingerprint"]["iou"];
  entry.update({{"decoding", "displayed"}, {"background", {255, 255, 255}}, {"flags_version", 2}});
  after.pairs[0].flags = {"exif_rotated"};
  CHECK(passes());
  for (const char* flag : {"transparent", "colour_converted"}) {
    after.pairs[1].flags = {flag};
    CHECK(refusal() == Has("such as those of '1'", "--allow-change decoding"));
  }
  entry["decoding"] = "stored";
  CHECK(refusal() == Has("such as those of '0'"));
  entry["decoding"] = "upright";
  CHECK(passes());

  entry["scope"] = before.summary["fingerprint"]["iou"]["scope"] = "edit_area";
  before.pairs[2].mask = after.pairs[2].mask = {"mask.png", "hash"};
  after.pairs[2].mask_region = MaskRegion::nonzero;
  CHECK(passes());
  after.pairs[2].mask_region = MaskRegion::opaque;
  CHECK(refusal() == Has("--allow-change mask_region"));

  settings.allowed_changes = {"mask_region"};
  for (StoredPair& pair : after.pairs) pair.flags = {"unchanged"};
  CHECK(text() == Has("The gate failed", "the rule for that flag has changed"));
}

TEST_CASE_FIXTURE(Nights, "pairs that lose their score fail the gate unless their share is allowed") {
  after.pairs.pop_back();
  after.pairs[0].scores[0] = Null{NullKind::failed, "the file is truncated"};
  after.pairs[1].scores[0] = Null{NullKind::not_applicable, "no face"};
  before.pairs[2].scores[0] = after.pairs[2].scores[0] = Null{NullKind::failed, "in both"};
  CHECK(text() ==
        Has("The gate failed", "lost 3 of the 39 pairs", "1 failed, 1 missing, 1 not_applicable", "is truncated"));
  settings.max_lost = 0.07;
  CHECK_FALSE(passes());
  settings.max_lost = 0.08;
  CHECK(passes());

  settings.max_lost = 1;
  after.pairs.resize(2);
  CHECK_FALSE(passes());
}

TEST_CASE_FIXTURE(Nights, "a model that stops editing fails although its scores are better") {
  move_scores(0.05);
  const auto stop_editing = [&](std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) after.pairs[i].flags = {"unchanged"};
  };
  stop_editing(2);
  CHECK(text() == Has("The gate passed", "unchanged edits went from 0 to 2 of 40"));
  stop_editing(8);
  CHECK(iou()["verdict"] == "better");
  CHECK(text() == Has("The gate failed", "unchanged edits rose from 0 to 8 of 40"));

  for (StoredRun* run : {&before, &after}) {
    for (StoredPair& pair : run->pairs) pair.ref.sha256 = "one";
  }
  CHECK(json()["flags"]["unchanged"]["rose"] == false);
  stop_editing(10);
  CHECK(json()["flags"]["unchanged"]["rose"] == true);
}

TEST_CASE_FIXTURE(Nights, "the baseline's own images are named first and fail only on request") {
  for (std::size_t i = 1; i < 40; ++i) after.pairs[i].edited = before.pairs[i].edited;
  settings.min_new = 0;
  CHECK(text().starts_with("39 of 40 images are the baseline's own"));
  CHECK(passes());
  settings.min_new = 0.5;
  CHECK_FALSE(passes());

  after.pairs[0].edited = before.pairs[0].edited;
  settings.min_new = 0;
  CHECK_FALSE(passes());
  settings.min_new.reset();
  CHECK(text().starts_with("The new run's images are the baseline's own, byte for byte.\nThe gate passed"));
}

TEST_CASE_FIXTURE(Nights, "runs of one editor each join by key and others by key and editor") {
  for (StoredPair& pair : after.pairs) pair.editor = "step_900";
  std::ranges::reverse(after.pairs);
  CHECK(iou()["pairs"] == 40);
  CHECK(iou()["difference"].get<double>() == doctest::Approx(0));

  for (std::size_t i = 0; i < 40; ++i) before.pairs[i].editor = i < 30 ? "step_900" : "other";
  CHECK(iou()["pairs"] == 30);
  CHECK(json()["pairs"]["only_in_new"] == 10);
}

TEST_CASE_FIXTURE(Nights, "each change of an entry's ruler is refused by name and allowed by that name alone") {
  const std::vector<std::array<const char*, 2>> fields{{"weights", "/models/0/weights_sha256"},
                                                       {"weights", "/models/0/architecture"},
                                                       {"precision", "/models/0/precision"},
                                                       {"backend", "/models/0/backend"},
                                                       {"scope", "/scope"},
                                                       {"metric_version", "/metric_version"},
                                                       {"metric", "/metric"},
                                                       {"pipe_name", "/pipe_name"},
                                                       {"role", "/role"},
                                                       {"against", "/against"},
                                                       {"runtime_params.size", "/options/runtime_params.size"},
                                                       {"init_config.new", "/options/init_config.new"}};
  const Json unchanged = after.summary;
  for (const auto& [field, place] : fields) {
    after.summary = unchanged;
    after.summary["fingerprint"]["iou"][Json::json_pointer(place)] = "other";
    settings.allowed_changes = {"coords"};
    CHECK(refusal() ==
          Has(fmt::format("  {}: for iou it was", field), "other", fmt::format("--allow-change {}", field)));
    settings.allowed_changes = {field};
    CHECK(json()["allowed_changes"][0]["field"] == field);
  }
  settings.allowed_changes = {"options"};
  CHECK(passes());
  settings.allowed_changes = {"wieghts"};
  CHECK(refusal() == Has("no such field", "Did you mean 'weights'"));
}

TEST_CASE_FIXTURE(Nights, "another reference or box is refused but another order or an unreadable file is not") {
  std::ranges::reverse(after.pairs[0].boxes);
  after.pairs[1].boxes[0].x2 += 1e-9;
  after.pairs[2].ref.sha256 = "";
  after.pairs[2].size = {};
  after.pairs[2].boxes.clear();
  after.pairs[3].ref.path = "/elsewhere";
  after.pairs[4].target = after.pairs[4].mask = {"unused", "by any entry"};
  CHECK(refusal() == "no error");

  after.pairs[5].ref.sha256 = "other";
  after.pairs[6].boxes[1].y1 += 0.5;
  after.pairs[7].boxes.clear();
  CHECK(refusal() == Has("ref: the reference image differs in 1 pair", "coords:", "2 pairs, the first being '6'"));
  settings.allowed_changes = {"ref", "coords"};
  CHECK(passes());

  after.pairs[8].roles = {Role::edit, Role::keep};
  for (StoredRun* run : {&before, &after})
    run->summary["fingerprint"]["iou"].update({{"scope", "edit_area"}, {"against", "target"}, {"role", "keep"}});
  CHECK(refusal() == Has("--allow-change mask --allow-change roles --allow-change target"));
}

TEST_CASE_FIXTURE(Nights, "paths and devices do not count and entries of one run are listed") {
  after.summary["fingerprint"]["iou"]["init_config"]["model_path"] = "/b/model.pt";
  after.summary["fingerprint"]["iou"]["models"][0]["device"] = "cuda:1";
  after.summary["fingerprint"]["extra"] = after.summary["fingerprint"]["iou"];
  after.columns.insert(after.columns.begin(), {"extra"});
  for (StoredPair& pair : after.pairs) pair.scores.insert(pair.scores.begin(), 0.0);
  CHECK(text() == Has("The gate passed", "ran on cpu and now on cuda", "only in the new run: extra"));

  before = made_run("last", {"psnr"});
  CHECK(refusal() == Has("last has the entries psnr", "score both with one config"));
  before = made_run("last");
  CHECK(refusal() == Has("last: it scored no pair"));
}

}  // namespace
}  // namespace editgauge::test
