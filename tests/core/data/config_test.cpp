#include "config/config.hpp"

#include "helpers.hpp"
#include "property.hpp"

namespace editgauge::test {
namespace {

using Overrides = std::vector<std::string>;

Config parse(const std::string& text, const Overrides& overrides = {}) {
  return parse_config(text, "c.yaml", overrides);
}

std::string error_in(const std::string& text, const Overrides& overrides = {}) {
  return error_of([&] { parse(text, overrides); });
}

/// A config whose one option, `value`, is written as given.
std::string with_value(const std::string& value, const std::string& rest = "") {
  return "metric_configs:\n  e:\n    pipe_name: p\n    init_config:\n      value: " + value + "\n" + rest;
}

Setting value_in(const Config& config) { return config.entries.at(0).pipe_options.at(0)["value"]; }

std::string text_of(const std::string& config, const Overrides& overrides = {}) {
  return value_in(parse(config, overrides)).text();
}

TEST_CASE("entries keep their order and the runner's own keys") {
  const Config config = parse(
      "metric_configs:\n"
      "  zebra: {pipe_name: p, scope: unedit_area, direction: lower}\n"
      "  apple: {pipe_name: q, metric: m, scope: none}\n");
  REQUIRE(config.entries.size() == 2);
  CHECK(config.entries[0].name == "zebra");
  CHECK(config.entries[0].view.scope == Scope::unedit_area);
  CHECK(config.entries[0].direction == Direction::lower);
  CHECK(config.entries[1].metric.text() == "m");
  CHECK(config.entries[1].view.scope == Scope::all);
  CHECK(config.entries[1].origin.place == "c.yaml:3");
}

TEST_CASE("a key left empty is a key left out") {
  const Config config = parse(
      "dataset:\n_base_:\nmetric_configs:\n  off:\n  e:\n    pipe_name: p\n    init_config:\n    scope:\n    "
      "direction: ~\n    metric:\n");
  REQUIRE(config.entries.size() == 1);
  CHECK(config.entries[0].view.scope == Scope::all);
  CHECK_FALSE(config.entries[0].direction);
  CHECK(config.entries[0].metric.empty());
  CHECK(dataset_settings(config.dataset).path.empty());
}

TEST_CASE("an unknown key is an error with its file and line and the nearest known key") {
  CHECK(error_in("metric_configs:\n  e:\n    pipe_name: p\n    scoep: edit_area\n") ==
        Has("c.yaml:4:", "'scoep'", "Did you mean 'scope'?"));
  CHECK(error_in("name: x\nmetric_config:\n  e: {pipe_name: p}\n") ==
        Has("c.yaml:2:", "Did you mean 'metric_configs'?"));
  CHECK(error_in(with_value("1", "dataset: {pth: a}")) == Has("c.yaml:6:", "Did you mean 'path'?"));
  CHECK(error_in("metric_configs: {e: {pipe_name: p, scope: edit}}") ==
        Has("c.yaml:1:", "cannot be 'edit'", "edit_area"));
}

TEST_CASE("a config that says nothing usable is an error") {
  CHECK(error_in("") == Has("c.yaml", "metric_configs"));
  CHECK(error_in("- a\n- b") == Has("c.yaml:1:", "mapping"));
  CHECK(error_in("metric_configs:\n  e:\n") == Has("every entry", "pipe_name"));
  CHECK(error_in("metric_configs: {e: {metric: m}}") == Has("c.yaml:1:", "no pipe_name"));
  CHECK(error_of([] { load_config("/no/such.yaml"); }) == Has("/no/such.yaml", "No such file"));
}

TEST_CASE("faults in the YAML itself name their line") {
  CHECK(error_in("metric_configs:\n  e: {pipe_name: p}\n  e: {pipe_name: q}\n") ==
        Has("c.yaml:3:", "already at c.yaml:2"));
  CHECK(error_in("name: x\nmetric_configs: {e: {pipe_name: ${name}}}\n") == Has("c.yaml:2:", "quotes around"));
  CHECK(error_in(with_value("!include other.yaml")) == Has("c.yaml:5:", "unknown tag"));
  CHECK(error_in(with_value("1", "---\nname: x")) == Has("c.yaml:7:", "second YAML document"));
  CHECK(error_in(with_value("&a [*a]")) == Has("c.yaml:5:", "its own anchor"));
  CHECK(error_in("metric_configs:\n  e:\n    pipe_name:\u00a0p\n    metric: m\n") ==
        Has("c.yaml:4:", "no-break space"));
}

TEST_CASE("the keys that GEditBench v2 carries are accepted and never resolved") {
  CHECK(text_of(with_value("1", "name: n\nsupport_task: [a]\nexpert_configs: ${nowhere}\n")) == "1");
}

TEST_CASE("anchors and merge keys and tuples work") {
  const Config config = parse(
      "first: &first {pipe_name: p, scope: edit_area}\n"
      "second: &second {pipe_name: q, direction: none}\n"
      "metric_configs:\n"
      "  e:\n"
      "    scope: unedit_area\n"
      "    <<: [*first, *second]\n"
      "    init_config: {value: !tuple [1, 2]}\n");
  CHECK(config.entries[0].pipe_name.text() == "p");
  CHECK(config.entries[0].view.scope == Scope::unedit_area);
  CHECK(config.entries[0].direction == Direction::none);
  CHECK(value_in(config).items().at(1).text() == "2");
}

TEST_CASE("a reference alone keeps its type and inside text becomes text") {
  const std::string own = "own:\n  list: [a, b]\n  word: w\n  again: ${own.word}\n";
  CHECK(value_in(parse(with_value("${own.list}", own))).items().size() == 2);
  CHECK(text_of(with_value("x-${own.again}-${own.list.1}", own)) == "x-w-b");
  CHECK(text_of(with_value("$${own.word} costs $5", own)) == "${own.word} costs $5");
  CHECK(error_of([&] { text_of(with_value("x${own.list}", own)); }) == Has("c.yaml:5:", "a list"));
  CHECK(error_of([&] { text_of(with_value("${own.wrod}", own)); }) == Has("c.yaml:5:", "Did you mean 'word'?"));
  CHECK(error_of([&] { text_of(with_value("${name")); }) == Has("c.yaml:5:", "never closed"));
}

TEST_CASE("a cycle of references is an error that shows the cycle") {
  CHECK(error_of([] { text_of(with_value("${own.a}", "own:\n  a: ${own.b}\n  b: x${own.a}\n")); }) ==
        Has("cycle", "${own.b} (c.yaml:7) -> x${own.a} (c.yaml:8) -> ${own.b}"));
  // Passing through a reference to the mapping that one is in is no cycle.
  CHECK(text_of(with_value("${same.a}", "own: {a: '${same.b}', b: found}\nsame: ${own}\n")) == "found");
}

TEST_CASE("references that double at each step are refused quickly") {
  std::string own = "own:\n  k0: xx\n";
  for (int i = 1; i < 60; ++i) own += fmt::format("  k{0}: ${{own.k{1}}}${{own.k{1}}}\n", i, i - 1);
  CHECK(error_of([&] { text_of(with_value("${own.k59}", own)); }) == Has("grows past"));
}

TEST_CASE("the environment substitutes and an empty variable counts as unset") {
  const Variable list("EDITGAUGE_LIST", "[1, 2, 3]");
  const Variable odd("EDITGAUGE_ODD", "a: b #${c}");
  const Variable empty("EDITGAUGE_EMPTY", "");
  CHECK(value_in(parse(with_value("${env:EDITGAUGE_LIST:7}"))).items().size() == 3);
  CHECK(text_of(with_value("${env:EDITGAUGE_ODD}")) == "a: b #${c}");
  CHECK(text_of(with_value("${env:EDITGAUGE_EMPTY:cuda:1}")) == "cuda:1");
  CHECK(text_of(with_value("${env:EDITGAUGE_EMPTY:${name}/x}", "name: n")) == "n/x");
  CHECK(value_in(parse(with_value("${env:EDITGAUGE_EMPTY:}"))).empty());
  CHECK(value_in(parse(with_value("${env:EDITGAUGE_EMPTY:null}"))).empty());
  CHECK(error_of([] { text_of(with_value("${env:EDITGAUGE_EMPTY}")); }) ==
        Has("c.yaml:5:", "EDITGAUGE_EMPTY is not set"));
}

TEST_CASE("bases load at any depth into one namespace and their paths are relative to them") {
  const Folder folder;
  folder.write("user/paths.yaml", "root: models\nunused: ${env:EDITGAUGE_UNSET}\n");
  folder.write("shared/pipes.yaml", "_base_: {paths: ../user/paths.yaml}\nsam: ${paths.root}/${name}.pt\n");
  const std::string rest =
      "name: tiny\ndataset: {path: ./pairs.jsonl}\n_base_: {pipes: ../shared/pipes.yaml, paths: ../user/paths.yaml}\n";
  const Config config = load_config(folder.write("task/c.yaml", with_value("${pipes.sam}", rest)));
  CHECK(value_in(config).path() == folder / "user/models/tiny.pt");
  CHECK(dataset_settings(config.dataset).path == folder / "task/pairs.jsonl");
}

TEST_CASE("bases that cannot share one namespace are errors") {
  const Folder folder;
  const auto error_with = [&](const std::string& bases) {
    return error_of([&] { load_config(folder.write("c.yaml", with_value("1", bases))); });
  };
  folder.write("a.yaml", "_base_: {b: b.yaml}");
  folder.write("b.yaml", "_base_: {top: c.yaml}");
  folder.write("plain.yaml", "x: 1");
  folder.write("other.yaml", "_base_: {plain: a.yaml}");
  CHECK(error_with("_base_: {a: a.yaml}") == Has("cycle", "c.yaml -> ", "a.yaml -> ", "b.yaml -> "));
  CHECK(error_with("_base_: {plain: plain.yaml, other: other.yaml}") ==
        Has("other.yaml:1:", "'plain' stands for", "c.yaml:6"));
  CHECK(error_with("name: n\n_base_: {name: plain.yaml}") == Has("c.yaml:7:", "one namespace"));
  CHECK(error_with("_base_: {gone: gone.yaml}") == Has("c.yaml:6:", "gone.yaml does not exist"));
  CHECK(error_with("_base_: plain.yaml") == Has("c.yaml:6:", "{name: path.yaml}"));
}

TEST_CASE("--set replaces and adds values and its paths start at the working directory") {
  const Folder folder;
  folder.write("base.yaml", "word: old");
  const fs::path file = folder.write("c.yaml", with_value("${base.word}", "_base_: {base: base.yaml}"));
  const auto with = [&](const std::string& assignment) { return load_config(file, Overrides{assignment}); };
  CHECK(value_in(with("base.word=a=b")).text() == "a=b");
  CHECK(value_in(with("metric_configs.e.init_config.value=[1, 2]")).items().size() == 2);
  CHECK(with("metric_configs.e.scope=edit_area").entries[0].view.scope == Scope::edit_area);
  CHECK(dataset_settings(with("dataset.path=p.jsonl").dataset).path == fs::current_path() / "p.jsonl");
  CHECK(error_of([&] { with("base.wrod=x"); }) == Has("--set base.wrod=x", "Did you mean 'word'?"));
  CHECK(error_of([&] { with("metric_configs.e.scoep=x"); }) == Has("--set", "Did you mean 'scope'?"));
  CHECK(error_of([&] { with("metric_configs.e.pipe_name.x=1"); }) == Has("--set", "has no keys"));
  CHECK(error_of([&] { with("base.word"); }) == Has("KEY.KEY=VALUE"));
}

TEST_CASE("--set adds a key outside the entries only to a mapping that one takes whole") {
  const auto config_with = [](const std::string& reference) { return with_value(reference, "site: {a: {word: old}}"); };
  CHECK(value_in(parse(config_with("${site}"), {"site.b.c=1"})).members().size() == 2);
  CHECK(value_in(parse(config_with("${site.a}"), {"site.a.c=1"})).members().size() == 2);
  CHECK(error_in(config_with("${site.a}"), {"site.b=1"}) == Has("unknown key 'b'"));
  CHECK(error_in(config_with("${site.a.word}"), {"site.a.wrod=1"}) == Has("Did you mean 'word'?"));
}

TEST_CASE("--set on one entry leaves the entries that share its anchor alone") {
  const Config config = parse("metric_configs: {a: &same {pipe_name: p}, b: *same}", {"metric_configs.a.pipe_name=q"});
  CHECK(config.entries[0].pipe_name.text() == "q");
  CHECK(config.entries[1].pipe_name.text() == "p");
}

TEST_CASE("--set cannot switch off an entry that is not there") {
  CHECK(error_in(with_value("1"), {"metric_configs.f="}) == Has("unknown key 'f'"));
}

TEST_CASE("a path that only starts with a bracket stays a path") {
  const Variable folder("EDITGAUGE_FOLDER", "[v2]data");
  CHECK(text_of(with_value("${env:EDITGAUGE_FOLDER}/a")) == "[v2]data/a");
}

TEST_CASE("the dataset's path is resolved only if the command line does not replace it") {
  const Config config =
      parse(with_value("1", "dataset:\n  path: ${env:EDITGAUGE_UNSET}\n  box_format: XYWH\n  editors: {m: out}"));
  const DatasetSettings settings = dataset_settings(config.dataset, {.pairs = "p.csv"});
  CHECK(settings.box_format == BoxFormat::xywh);
  CHECK(settings.editors.at(0).where == "out");
  CHECK(dataset_settings(config.dataset, {.pairs = "p.csv", .edited = {"n=other"}}).editors.at(0).name == "n");
  CHECK(error_of([&] { dataset_settings(config.dataset); }) == Has("EDITGAUGE_UNSET"));
}

TEST_CASE("an entry's timeout is its own or else the config's") {
  const Config config = parse("timeout: 30\nmetric_configs: {a: {pipe_name: p}, b: {pipe_name: p, timeout: 0.5}}");
  CHECK(config.entries[0].timeout == 30);
  CHECK(config.entries[1].timeout == 0.5);
  CHECK(error_in(with_value("1", "timeout: 10m")) == Has("c.yaml:6:", "seconds"));
}

TEST_CASE("a config past a limit is refused with the variable that raises it") {
  std::string laughs = "name:\n  - &k0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 30; ++i) laughs += fmt::format("  - &k{0} [*k{1}, *k{1}, *k{1}, *k{1}]\n", i, i - 1);
  CHECK(error_in(laughs) == Has("c.yaml:", "EDITGAUGE_MAX_ALIASED_VALUES"));

  const std::string deep = with_value(std::string(100, '[') + std::string(100, ']'));
  CHECK(error_in(deep) == Has("c.yaml:5:", "64 levels", "EDITGAUGE_MAX_NESTING"));
  const Variable deeper("EDITGAUGE_MAX_NESTING", "200");
  CHECK(error_in(deep) == "no error");

  const Folder folder;
  for (int i = 0; i < 40; ++i)
    folder.write(fmt::format("{}.yaml", i), fmt::format("_base_: {{b{0}: {0}.yaml}}", i + 1));
  CHECK(error_of([&] { load_config(folder / "0.yaml"); }) == Has("32.yaml:1:", "EDITGAUGE_MAX_BASE_DEPTH"));
}

TEST_CASE("a damaged config gives a config or an error that names the file") {
  const std::string sound =
      with_value("${own.a}", "own: &o\n  a: '${env:EDITGAUGE_UNSET:${own.b.0}}'\n  b: !tuple [1, 2]\nname: {<<: *o}\n");
  REQUIRE(text_of(sound) == "1");
  check_property(
      [&] {
        const std::string damaged = mutated(sound);
        const std::string error = error_of([&] { text_of(damaged); });
        RC_ASSERT(error == "no error" || error.starts_with("c.yaml"));
      },
      2000);
}

TEST_CASE("the shipped configs are accepted by the built-in pipes") {
  for (const char* name : {"sam-iou.yaml", "sam-iou-tiny.yaml", "demo/demo.yaml"}) {
    Log log;
    const Pipeline pipeline(load_config(fs::path(EDITGAUGE_SOURCE_FOLDER) / "configs" / name), {}, log);
    CHECK(pipeline.entries().front().metric->name == "iou");
    CHECK(log.warnings.empty());
  }
}

}  // namespace
}  // namespace editgauge::test
