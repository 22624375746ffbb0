#include <pugixml.hpp>

#include "nights.hpp"

namespace editgauge::test {
namespace {

const std::vector<int> usual{10, 30, 31, 32, 33, 34, 35, 36, 37, 38};
const std::vector<int> poorer{4, 25, 27, 27, 29, 29, 31, 31, 33, 33};

TEST_CASE_FIXTURE(NightShell, "compare exits with 1 on a regression and says so in each format") {
  night("a", usual);
  night("b", poorer, "--threads 1");
  CHECK(editgauge("compare runs/b runs/a").status == 0);
  const Outcome outcome = editgauge("compare runs/a runs/b --junit out/gate.xml --markdown out/gate.md");
  CHECK(outcome.status == 1);
  CHECK(outcome.out == Has("The gate failed: runs/b against runs/a", "iou is worse: it went from 0.7900 to 0.6725"));
  CHECK(read_file(folder / "out/gate.md") == Has("### The gate failed", "| iou | higher | 10 | 0.7900 | 0.6725 |"));

  pugi::xml_document junit;
  REQUIRE(junit.load_file((folder / "out/gate.xml").c_str()));
  CHECK(junit.select_node("//testsuite").node().attribute("failures").as_int() == 2);
  CHECK(junit.select_nodes("//testcase[@name='iou is no worse']/failure").size() == 1);
  CHECK(junit.select_nodes("//testcase[not(failure)]").size() == 9);

  const Json json = Json::parse(editgauge("compare runs/a runs/b --json --min-effect 0.2 --min-effect l1=0").out);
  CHECK(json["metrics"]["iou"]["verdict"] == "no_clear_change");
  CHECK(json["metrics"]["l1"]["verdict"] == "worse");
  CHECK(json["metrics"]["iou"]["fell_most"][0]["key"] == awkward);
}

TEST_CASE_FIXTURE(NightShell, "deleting the worst tenth of the edits raises the mean and fails the gate") {
  night("a", usual);
  std::vector<int> without_worst = usual;
  without_worst[0] = -1;
  night("b", without_worst);
  const auto mean_of = [&](const char* run) {
    return read_json(folder / run / "summary.json")["metrics"]["iou"]["mean"];
  };
  CHECK(mean_of("runs/b") > mean_of("runs/a"));
  const Outcome outcome = editgauge("compare runs/a runs/b");
  CHECK(outcome.status == 1);
  CHECK(outcome.out == Has("iou lost 1 of the 10 pairs", "b/0.png"));
  CHECK(editgauge("compare runs/a runs/b --max-lost 0.1").status == 0);
  CHECK(editgauge("compare runs/a runs/b --max-lost 0.1 --require-new").status == 1);
}

TEST_CASE_FIXTURE(NightShell, "compare exits with 3 when there are too few pairs to tell") {
  night("a", {30, 31, 32});
  night("b", {31, 20, 8});
  const Outcome outcome = editgauge("compare runs/a runs/b");
  CHECK(outcome.status == 3);
  CHECK(outcome.out == Has("The gate could not tell", "iou has too few pairs to tell"));
}

TEST_CASE_FIXTURE(Shell, "a value from the environment reaches no file and still counts for compare") {
  folder.write("told.jsonl", R"({"ref": "ref.png", "edited": "half.png", "instruction": "1"})");
  folder.write("c.yaml",
               "dataset: {path: told.jsonl}\n"
               "site: {token: '${env:TOKEN}'}\n"
               "metric_configs:\n"
               "  told: {pipe_name: scripted-pipe, init_config: {constructor: 'Bearer ${site.token}'}}\n"
               "  whole: {pipe_name: scripted-pipe, metric: told, init_config: '${env:OPTIONS}'}\n");
  const auto run = [&](const std::string& out, const std::string& token) {
    const std::string variables = fmt::format("export TOKEN={0} OPTIONS='{{constructor: {0}}}';", token);
    REQUIRE(editgauge("run c.yaml --out " + out + plugins("scripted_pipe"), variables).status == 0);
  };
  run("a", "s3cret");
  run("b", "s3cret");
  run("c", "s3cret2");
  CHECK(editgauge("report a b --out report.html").status == 0);
  CHECK(editgauge("compare a b").status == 3);
  CHECK(refusal("compare a c --markdown gate.md") == Has("--allow-change init_config.constructor"));
  const Json fingerprint = read_json(folder / "a/summary.json")["fingerprint"];
  CHECK(fingerprint["told"]["init_config"]["constructor"] == "Bearer ${env:TOKEN}");
  CHECK(fingerprint["whole"]["init_config"]["constructor"] == "${env:OPTIONS}");
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder.path())) {
    if (file.is_regular_file()) CHECK_MESSAGE(read_file(file).find("s3cret") == std::string::npos, file.path());
  }
}

TEST_CASE_FIXTURE(Shell, "a message that quotes a value from the environment shows its reference") {
  const auto shown = [&](const std::string& arguments) {
    const Outcome outcome = editgauge(arguments + plugins("scripted_pipe"), "export TOKEN=long-s3cret;");
    CHECK(outcome.out + outcome.errors != Has("s3cret"));
    return outcome.out + outcome.errors;
  };
  folder.write("c.yaml",
               "metric_configs: {told: {pipe_name: scripted-pipe, init_config: {constructor: '${env:TOKEN}'}}}");
  folder.write("told.jsonl", R"({"ref": "ref.png", "edited": "half.png", "instruction": "quote long-s3cret"})");
  CHECK(shown("run c.yaml --pairs told.jsonl --out run") == Has("401 for quote ${env:TOKEN}"));
  CHECK(read_json_lines(folder / "run/results.jsonl").at(0)["nulls"].dump() == Has("quote ${env:TOKEN}"));
  CHECK(read_file(folder / "run/evidence.jsonl") != Has("s3cret"));
  for (const char* command : {"run --out run", "check --json"}) {
    CHECK(shown(fmt::format("{} configs/pixel.yaml --set 'metric_configs.l1.scope=${{env:TOKEN}}'", command)) ==
          Has("${env:TOKEN}"));
  }
}

TEST_CASE_FIXTURE(NightShell, "an editor that hands back its input fails the gate") {
  night("a", usual);
  night("b", std::vector(10, 40));
  const Outcome outcome = editgauge("compare runs/a runs/b");
  CHECK(outcome.status == 1);
  CHECK(outcome.out == Has("identical edits rose from 0 to 10 of 10"));
}

TEST_CASE_FIXTURE(NightShell, "users' text stays text in the XML and the Markdown") {
  night("a", usual);
  night("b", poorer);
  CHECK(editgauge("compare runs/a runs/b --junit gate.xml --markdown gate.md").status == 1);
  const std::string start = R"(=1+1 &lt;/script&gt;&lt;img src=x onerror=alert(1)&gt; "a" 'b' \| \*c\* )";
  CHECK(read_file(folder / "gate.md") == Has("| iou | " + start));
  CHECK(read_file(folder / "gate.md").find("<img") == std::string::npos);
  pugi::xml_document junit;
  REQUIRE(junit.load_file((folder / "gate.xml").c_str()));
  CHECK(junit.select_nodes("//img").empty());
  CHECK(std::string(junit.select_node("//system-out").node().child_value()) == Has(std::string(awkward, 55)));

  CHECK(editgauge("compare '@all \x01\xff [d](http://e)' runs/b --junit gate.xml --markdown gate.md").status == 2);
  CHECK(read_file(folder / "gate.md") == Has("- <code>@all</code> ?", R"(<code>\[d\](http://e):</code>)"));
  CHECK(read_file(folder / "gate.xml") == Has("@all ?\ufffd [d]"));
}

TEST_CASE_FIXTURE(NightShell, "a refusal exits with 2 and replaces an earlier night's files") {
  night("a", usual);
  night("b", usual, "--set metric_configs.l1.scope=edit_area");
  const std::string command = "compare runs/a runs/b --junit gate.xml --markdown gate.md";
  CHECK(editgauge(command + " --allow-change scope").out == Has("Allowed change of scope"));
  CHECK(refusal(command) == Has("scope: for l1 it was all and is edit_area", "--allow-change scope"));
  CHECK(read_file(folder / "gate.xml") == Has("errors=\"1\"", "scope: for l1"));
  CHECK(read_file(folder / "gate.md") == Has("could not be compared"));
}

TEST_CASE_FIXTURE(NightShell, "compare refuses what is no whole run or no sound option and harms no run") {
  night("a", usual);
  CHECK(refusal("compare runs/a runs/c") == Has("runs/c: there is no such folder"));
  CHECK(refusal("compare runs/a ref") == Has("ref: it holds no summary.json"));
  CHECK(refusal("compare runs/a runs/a --min-effect -0.1") == Has("without a sign"));
  CHECK(refusal("compare runs/a runs/a --max-lost nan") == Has("not a share"));
  CHECK(refusal("compare runs/a runs/a --junit runs/a/summary.json") == Has("would overwrite"));

  const auto refusal_with = [&](const std::string& file, const std::function<std::string(std::string)>& change) {
    fs::copy(folder / "runs/a", folder / "runs/b", fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    folder.write("runs/b/" + file, change(read_file(folder / "runs/b" / file)));
    return refusal("compare runs/a runs/b");
  };
  CHECK(refusal_with("results.jsonl", [](const std::string& text) { return text.substr(0, text.size() - 9); }) ==
        Has("results.jsonl:10: the run is damaged"));
  CHECK(refusal_with("results.jsonl", [](const std::string& text) { return text.substr(text.find('\n') + 1); }) ==
        Has("results.jsonl", "it has 9 lines"));
  CHECK(refusal_with("inputs.jsonl", [](std::string text) { return text.replace(text.find("pair3"), 5, "other"); }) ==
        Has("inputs.jsonl:4", "not about 'pair3'"));
  CHECK(refusal_with("summary.json", [](std::string text) { return text.replace(text.find(": 1"), 3, ": 99"); }) ==
        Has("format_version is 99", "use a newer one"));
}

TEST_CASE_FIXTURE(Shell, "an instruction is compared under each of its usual names") {
  for (const std::string name : {"prompt", "edit_prompt", "edit_instruction"}) {
    for (const std::string night : {"first", "second"}) {
      folder.write("p.jsonl",
                   Json{{"ref", "ref.png"}, {"edited", "half.png"}, {"coords", {0, 0, 9, 9}}, {name, night}}.dump());
      REQUIRE(editgauge("run configs/pixel.yaml --pairs p.jsonl --out " + night).status == 0);
    }
    CHECK(refusal("compare first second") == Has("--allow-change instruction"));
  }
}

}  // namespace
}  // namespace editgauge::test
